"""The generated core has no timescale, and must work beside files with or without one."""

import subprocess

import pytest

from machines import machine, table
from mark1_golden.machine import BUSES
from mark1_hdl import to_verilog
from mark1_sim import verify
from mark1_sim.links import TOP, link_for
from mark1_sim.plain import plain_bench
from mark1_sim.simulators import verilator
from signoff_cases import cases


def output(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("bus", cases({bus: bus for bus in BUSES}, quick=["none", "axi"]))
def test_the_benches_compile_before_or_after_the_core(bus, tmp_path):
    verilator.require()
    core = machine(bus=bus, memory=4)
    (tmp_path / "core.v").write_text(to_verilog(core))
    (tmp_path / "tb.v").write_text(plain_bench(core, "mark1"))
    (tmp_path / "harness.v").write_text(link_for(core).harness(core, "mark1"))
    for order in 1, -1:
        plain, under_cocotb = ["core.v", "tb.v"][::order], ["core.v", "harness.v"][::order]
        assert output(tmp_path, "iverilog", "-Wtimescale", "-o", "tb", *plain) == ""
        assert output(tmp_path, "vvp", "-n", "tb").startswith("PASS")
        assert "%Warning" not in output(tmp_path, "verilator", "--lint-only", "--timing", *plain)
        options = [*verilator.OPTIONS, "-Wwarn-TIMESCALEMOD", "--top", TOP]
        assert "%Warning" not in output(tmp_path, "verilator", *options, *under_cocotb)


@pytest.mark.parametrize("timescale", ["1ps/1ps", "1us/1ns"])
def test_a_users_file_may_set_its_own_timescale(timescale, tmp_path):
    rtl = tmp_path / "mine.v"
    rtl.write_text(f"`timescale {timescale}\n{to_verilog(machine())}")
    verdict = verify(machine(), *table("watermelon"), epochs=100, rtl=rtl)
    assert (verdict.failure, verdict.cycles) == (None, 97)
