import re
from pathlib import Path

import pytest

from mark1_sim.links import TOP
from mark1_sim.simulators import icarus
from mark1_sim.simulators.cocotb_run import run_tests

HERE = Path(__file__).parent


@pytest.fixture
def run_bench(tmp_path, monkeypatch):
    """Runs a cocotb module of this folder, and demands that every test in it passes."""
    monkeypatch.syspath_prepend(HERE)

    def run(module, harness, verilog):
        (tmp_path / "all.v").write_text(harness + verilog)
        outcome = run_tests(icarus.build(["all.v"], TOP, tmp_path), TOP, module, tmp_path)
        source = (HERE / f"{module}.py").read_text()
        tests = re.findall(r"@cocotb.test.*\nasync def (\w+)", source)
        assert tests
        assert outcome.passed == set(tests), outcome.process.output

    return run
