"""The update unit: weight + step or weight - step, kept within the weight's range."""

from myhdl import always_comb

from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Logic, Signed, signed


@module
def update_unit(weight: Signed, step: Signed, up: Bit, updated: Signed, saturated: Bit) -> Logic:
    """The update unit: moves a weight one step up or down. It stops at the ends of its range.

    weight: the weight before the update
    step: the learning rate times the weight's input
    up: 1: add the step; 0: subtract it
    updated: the weight after the update
    saturated: 1: the weight was stopped at an end of its range
    """
    lowest, highest = weight.min, weight.max - 1  # MyHDL's max is exclusive.
    wanted = signed(max(len(weight), len(step)) + 1, "one bit wider, so that it cannot overflow")

    @always_comb
    def move() -> None:
        wanted.next = weight + step if up else weight - step

    @always_comb
    def saturate() -> None:
        # Between the two limits the value fits, so `wrapped` only drops the extra bit.
        updated.next = (
            highest if wanted > highest else lowest if wanted < lowest else wrapped(wanted)
        )
        saturated.next = wanted > highest or wanted < lowest

    return move, saturate
