"""A few dozen of the machines that `make signoff` draws by the thousand."""

import subprocess

import pytest
from hypothesis import Phase, given, seed, settings

from mark1_hdl import to_verilog
from mark1_sim import verify
from mark1_sim.simulators import verilator
from random_machines import extreme_samples, machines


@pytest.mark.parametrize("batch", range(4))
def test_the_verilog_equals_the_model(batch):
    @seed(batch)
    @settings(max_examples=10, phases=[Phase.generate])
    @given(machines())
    def check(machine):
        assert (
            verify(machine, *extreme_samples(machine), epochs=3, seed=machine.seed).failure is None
        )

    check()


@settings(max_examples=30, phases=[Phase.generate])
@given(machine=machines())
def test_the_verilog_is_free_of_lint(machine, tmp_path):
    verilator.require()
    (tmp_path / "mark1.v").write_text(to_verilog(machine))
    lint = subprocess.run(
        ["verilator", "--lint-only", "-Wall", "mark1.v"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (lint.stderr, lint.returncode) == ("", 0)
