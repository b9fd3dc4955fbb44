"""The comparator of core/comparator.py, which also says which way the weights should move."""

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Logic, Signed, bit


@module
def comparator(
    machine: Machine, total: Signed, should_fire: Bit, fires: Bit, up: Bit, down: Bit
) -> Logic:
    """The comparator: does the unit fire, and which way should its weights move?

    It is combinational. `up` and `down` are the perceptron's error, d - y: +1, -1, or neither.
    With no margin, the three comparisons are the same one.

    total: the weighted sum
    should_fire: d: the label is this unit's class
    fires: y: the sum reaches the threshold
    up: the sum is too low for a sample of this class
    down: the sum is too high for a sample of another class
    high_enough: a sample of this class needs no update
    too_high: a sample of another class needs one
    """
    threshold, margin = firing_threshold(machine), machine.rule.margin
    high_enough, too_high = bit(), bit()

    @always_comb
    def find_error() -> None:
        up.next = should_fire and not high_enough
        down.next = not should_fire and too_high

    return (
        at_least(total, threshold, fires),
        at_least(total, threshold if margin is None else margin + 1, high_enough),
        at_least(total, threshold if margin is None else -margin, too_high),
        find_error,
    )


@block
def at_least(value: Signed, limit: int, reached: Bit) -> Logic:
    """`reached` is `value >= limit`.

    The usual limits need no carry chain: 0, 1, and those of a margin that is a power of two.
    """
    sign, margin = len(value) - 1, max(limit - 1, -limit)
    power = margin.bit_length() - 1
    is_power = margin.bit_count() == 1 and 0 < power < sign - 1

    @always_comb
    def compare() -> None:
        if limit == 0:
            reached.next = not value[sign]
        elif limit == 1:
            reached.next = not value[sign] and value != 0
        elif is_power and limit > 0:
            reached.next = not value[sign] and (
                value[sign : power + 1] != 0 or (value[power] and value[power:] != 0)
            )
        elif is_power:
            reached.next = not value[sign] or value[sign:power].signed() == -1
        else:
            reached.next = value >= limit

    return compare


def firing_threshold(machine: Machine) -> int:
    """The lowest raw sum that fires."""
    return 0 if machine.fire == "ge" else 1
