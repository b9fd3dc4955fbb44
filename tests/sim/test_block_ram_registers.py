"""With --target, deep RAMs have an output register, so their words come a step later."""

from dataclasses import replace
from fractions import Fraction

import pytest

from machines import machine, random_weights
from mark1_golden import Format
from mark1_hdl import pipeline_of, to_verilog
from mark1_sim import verify
from random_machines import extreme_samples
from table_machines import table_machine

HINGE = {"rule": "hinge", "weight_format": Format(18, 12)}
CORES = {
    "classic": machine(16, lanes=1, init=random_weights(16, 1, Format(16))),
    "slow steps, on a bus": machine(16, lanes=1, rate=Fraction(3, 4), bus="axi"),
    "LUT RAMs, 3 classes": machine(33, lanes=2, classes=3),
    "hinge": machine(17, lanes=1, **HINGE),
    "LUT RAMs, hinge": machine(17, lanes=1, classes=3, **HINGE),
    "delayed": machine(16, lanes=1, delay=8),
    "delayed hinge": machine(16, lanes=1, delay=2, **HINGE),
    "tables": table_machine(3, 6, lanes=1),
    "delayed tables": table_machine(3, 6, lanes=1, delay=2),
}


@pytest.mark.parametrize("name", CORES)
def test_the_core_matches_the_model(name, no_late_copy):
    core = replace(CORES[name], family="ecp5")
    assert pipeline_of(core).lookup_stages > 0
    assert ("DP16KD #" in to_verilog(core)) == ("LUT RAMs" not in name and not core.tables)
    assert verify(core, *extreme_samples(core), epochs=2).failure is None
