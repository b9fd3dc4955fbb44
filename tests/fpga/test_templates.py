"""Most proofs run only in the sign-off, so a template could lose a signal unnoticed."""

from fractions import Fraction
from functools import cache

import pytest

from machines import machine
from mark1_fpga.formal.equivalence import COMPARING, one_clock
from mark1_fpga.formal.harness import harness
from mark1_fpga.formal.properties import properties
from mark1_golden import RULES, Classic, Conditioning, Format
from mark1_hdl import converted


def harnesses(core):
    design_of = cache(converted)
    checks = [check for claim in properties(core) if not claim.absent for check in claim.checks]
    for model, template in {(each.machine, name) for each in checks for name in each.templates}:
        reference = one_clock(model) if template in COMPARING else None
        yield harness(model, design_of(model), template, reference)


CORES = {
    name: machine(rule=name, memory=8 * rule.NEEDS_MEMORY, vectors=2, reshuffle=True)
    for name, rule in RULES.items()
}
CORES["a bias whose step rounds to zero"] = machine(rule=Classic(rate=Fraction(1, 4)))
CORES["frozen, with raw inputs"] = machine(
    frozen=True,
    init=((3, -2, 1),),
    conditioning=Conditioning(format=Format(3), gains=(3, 5), offsets=(7, -2), frac=2),
)


@pytest.mark.parametrize("core", CORES.values(), ids=CORES)
def test_every_template_finds_its_signals(core):
    assert {"assert" in each.verilog for each in harnesses(core)} == {True}
