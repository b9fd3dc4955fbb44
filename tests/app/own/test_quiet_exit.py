import subprocess
import sys


def test_the_program_prints_nothing_after_its_own_message(module):
    rtl = module("one_clock.v", "rst", "reset")
    command = [sys.executable, "-m", "mark1", "verify", "watermelon", "--rtl", rtl]
    last = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
    assert last == "endmodule"
