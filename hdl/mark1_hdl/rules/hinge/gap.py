"""The gap: how far the label's sum leads the largest other."""

from myhdl import always_comb

from mark1_golden.rules.rate_control import NEAR_BITS
from mark1_hdl.fast.comparator import at_least
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Signed, bit


class Gap(Bundle):
    """Where a sample's gap lies."""

    def __init__(self) -> None:
        self.wrong = bit("the gap is zero or negative")
        self.near = bit("the gap is at most an eighth of the margin")
        self.violates = bit("the gap is at most the margin")


@module
def gap_comparator(margin: int, lead: Signed, negate: Bit, gap: Gap) -> Logic:
    """Compares the gap with zero, an eighth of the margin and the margin. It is combinational.

    The gap is how far the label's sum leads the largest other sum. With a single unit, it is the
    sum for class 1, and minus the sum for class 0.

    lead: the gap, or its negative
    negate: 1: the gap is minus `lead`
    """
    limits, within = (0, margin >> NEAR_BITS, margin), [gap.wrong, gap.near, gap.violates]
    over = [bit("`lead` is above one of the three limits") for _ in limits]
    not_under = [bit("minus `lead` is at most that limit") for _ in limits]

    @always_comb
    def orient() -> None:
        for i in range(len(within)):
            within[i].next = not_under[i] if negate else not over[i]

    return (
        [at_least(lead, limit + 1, flag) for limit, flag in zip(limits, over, strict=True)],
        [at_least(lead, -limit, flag) for limit, flag in zip(limits, not_under, strict=True)],
        orient,
    )
