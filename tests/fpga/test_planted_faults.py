"""Most planted faults are sought only by the sign-off, so a rename could strand them unnoticed."""

import runpy
from functools import cache
from pathlib import Path

import pytest

from mark1_hdl import to_verilog
from proving import planted

FILES = sorted(Path(__file__).parent.glob("test_prove*.py"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_fault_still_has_its_place_in_the_verilog(path):
    verilog_of = cache(to_verilog)
    for name, fault in runpy.run_path(path)["FAULTS"].items():
        verilog = verilog_of(fault.core)
        assert planted(fault.pattern, fault.replacement)(verilog) != verilog, name
