"""The pages on buses and boards say what the product does."""

import re
import shutil
import sys
from pathlib import Path

import pytest

import system
from machines import machine
from mark1_golden import Conditioning, Format
from mark1_hdl.buses.register_table import register_table

DOCS = Path(__file__).parents[2] / "docs"
TO_FIRMWARE, TO_BITSTREAM = (DOCS / "tutorial.md").read_text().split("## 5.")
TO_MODEL = TO_FIRMWARE.partition("## 3.")[0]


def follow(cli, text):
    """Runs the commands in a copy of the example, and gives their names."""
    shutil.copytree(system.HERE, ".", dirs_exist_ok=True)
    commands = re.findall(r"^\$ (\w+) (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE)
    for program, line, shown in commands:
        if program == "mark1":
            printed = cli(line).stdout.splitlines()
        else:
            printed = system.run(".", sys.executable, *line.split()).splitlines()
        assert [row for row in shown.splitlines() if row not in [*printed, "..."]] == []
    return [line.split()[0] for _, line, _ in commands]


def test_the_tutorial_runs_as_shown_up_to_the_firmware(cli):
    assert follow(cli, TO_FIRMWARE) == ["record.py", "train", "verify", "generate", "listen.py"]


@pytest.mark.signoff
def test_the_tutorial_runs_as_shown_up_to_the_bitstream(cli):
    assert follow(cli, TO_MODEL + TO_BITSTREAM) == ["record.py", "train", "board", "build"]
    assert b"\x7e\xaa\x99\x7e" in Path("board/mark1_board.bin").read_bytes()  # iCE40's sync word


def test_the_registers_and_commands_that_the_page_names_are_in_the_data_sheet():
    scaling = Conditioning(format=Format(16), gains=(1 << 31,) * 2, offsets=(0, 0), frac=32)
    fullest = machine(bus="axi-lite", rule="voted", classes=3, memory=256, conditioning=scaling)
    named = set(re.findall(r"\b[A-Z]+(?:_[A-Z]+)+\b", (DOCS / "integration.md").read_text()))
    assert "SET_SCALING" in named
    assert named <= set(re.findall(r"\w+", register_table(fullest)))
