import os

from mypy import api

WIRING = """
from mark1_hdl.fast.update_unit import update_unit
from mark1_hdl.parts.signals import Clock, bit, reset_line, signed, word

clock, weight = Clock(bit(), reset_line()), signed(8)
update_unit(clock.advance, weight, signed(4), bit(), bit(), signed(8), bit())
update_unit(clock.advance, word(8), signed(4), bit(), bit(), signed(8), bit())  # wrong
update_unit(clock.advanse, weight, signed(4), bit(), bit(), signed(8), bit())  # wrong
update_unit(clock.advance, weight, signed(4), bit(), bit(), signed(8))  # wrong
"""


def test_mypy_finds_a_wire_of_the_wrong_kind_a_misspelt_one_and_a_missing_one(
    monkeypatch, pytestconfig, tmp_path
):
    monkeypatch.chdir(pytestconfig.rootpath)
    monkeypatch.setenv("MYPYPATH", os.pathsep.join(["golden", "hdl", "hdl/stubs"]))
    (tmp_path / "wiring.py").write_text(WIRING)
    report, _, _ = api.run(["--follow-imports=silent", str(tmp_path / "wiring.py")])
    found = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    assert found == {n for n, line in enumerate(WIRING.split("\n"), 1) if "# wrong" in line}, report
