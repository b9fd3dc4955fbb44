"""The comparator: the unit's answer, and whether the unit must learn from the sample."""

from myhdl import always_comb

from mark1_golden import Machine
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Logic, Signed


@module
def comparator(machine: Machine, total: Signed, should_fire: Bit, fires: Bit, wrong: Bit) -> Logic:
    """The comparator: decides whether the unit fires, and checks that against the label.

    total: the weighted sum
    should_fire: the right answer: 1 if the label is this unit's class
    fires: the unit's answer
    wrong: 1: the unit must learn from this sample
    """
    fires_on_zero, has_margin = machine.fire == "ge", machine.rule.margin is not None
    margin = machine.rule.margin or 0

    @always_comb
    def answer() -> None:
        fires.next = total >= 0 if fires_on_zero else total > 0

    @always_comb
    def check() -> None:
        if has_margin:  # A right answer counts as wrong if its sum is too close to zero.
            wrong.next = (total <= margin) if should_fire else (total >= -margin)
        else:
            wrong.next = fires != should_fire

    return answer, check
