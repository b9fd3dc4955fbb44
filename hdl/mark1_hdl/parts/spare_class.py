"""A class that is to come later stays out of every comparison until it has been taught."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Logic, Signed, like


@module
def spare_class(total: Signed, ranked: Signed) -> Logic:
    """A spare class has no weights until it is taught, so its sum is zero. This gives the lowest
    sum instead, which is neither the answer nor a rival. It is combinational.

    total: the spare class's sum
    ranked: the sum that is compared with the others
    """
    lowest = ranked.min

    @always_comb
    def rank() -> None:
        ranked.next = lowest if total == 0 else total

    return rank


def ranked_signals(machine: Machine, totals: Sequence[Signed]) -> list[Signed]:
    """The units' sums as they are compared and reported. Only a spare class needs a new signal."""
    known = len(totals) - machine.rule.spare_classes
    spare = [like(total, "a spare class's sum, or the lowest for zero") for total in totals[known:]]
    return [*totals[:known], *spare]


@block
def spare_classes(totals: Sequence[Signed], ranked: Sequence[Signed]) -> Logic:
    return [spare_class(t, r) for t, r in zip(totals, ranked, strict=True) if t is not r]
