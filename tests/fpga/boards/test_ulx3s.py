"""One bitstream for the ULX3S's versions 2.0 to 3.1."""

import pytest

import mark1
from mark1_fpga.boards import bitstream


@pytest.mark.signoff
def test_the_esp32s_pins_are_only_pulled_up_and_the_assumed_chip_is_named(tmp_path, monkeypatch):
    layouts, pack = [], bitstream.call

    def keep_layout(tool, arguments, folder):
        layouts.append((folder / "layout").read_text())
        return pack(tool, arguments, folder)

    monkeypatch.setattr(bitstream, "call", keep_layout)
    made = []

    def made_once(*arguments, make=bitstream.bitstream):
        """Both builds are for the same chip."""
        if not made:
            made.append(make(*arguments))
        return made[0]

    monkeypatch.setattr(bitstream, "bitstream", made_once)
    assumed = mark1.build("and", frozen=True, board="ulx3s", out=tmp_path)
    lines = (tmp_path / "mark1_board.lpf").read_text().splitlines()
    for site in "L2", "F1":
        (at,) = (n for n, line in enumerate(lines) if f'SITE "{site}"' in line)
        assert lines[at + 1].endswith("PULLMODE=UP OPENDRAIN=ON;")
    assert layouts[0].count("OPENDRAIN ON") == 2
    assert "assumed to have the ecp5-25k" in assumed.notes[-1]
    assert "--device 12k or 45k or 85k" in assumed.notes[-1]
    named = mark1.build("and", frozen=True, board="ulx3s", device="25k", out=tmp_path)
    assert named.target == assumed.target
    assert named.notes == assumed.notes[:-1]
