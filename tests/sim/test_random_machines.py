"""A few of the machines that `make signoff` draws by the thousand."""

import subprocess

import pytest

from mark1_hdl import to_verilog
from mark1_sim import verify
from mark1_sim.simulators import verilator
from random_machines import extreme_samples, random_machine


@pytest.mark.parametrize("number", range(3))
def test_the_verilog_equals_the_model(number):
    core = random_machine(number)
    assert verify(core, *extreme_samples(core), epochs=3, seed=core.seed).failure is None


@pytest.mark.parametrize("number", range(25, 28))
def test_the_verilog_is_free_of_lint(number, tmp_path):
    verilator.require()
    (tmp_path / "mark1.v").write_text(to_verilog(random_machine(number)))
    lint = subprocess.run(
        ["verilator", "--lint-only", "-Wall", "mark1.v"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (lint.stderr, lint.returncode) == ("", 0)
