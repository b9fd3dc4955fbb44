"""The size of a weight's step, which the update unit adds or subtracts: rate * input."""

from fractions import Fraction

from myhdl import always_comb

from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Logic, Signed, Word, between, like, signed


@module
def step_size(gain: Fraction, feature: Signed, shift: Word, step: Signed) -> Logic:
    """A weight's step: the learning rate times the input, rounded to the weights' precision.

    feature: the weight's input
    shift: how many times the learning rate is halved
    step: the step, in the weights' format
    """
    # The gain is the rate, scaled from the inputs' format to the weights'.
    numerator, fraction_bits = gain.numerator, gain.denominator.bit_length() - 1
    exact = between(feature.min * numerator, feature.max * numerator, "the step, with its fraction")
    doubled = signed(len(exact) + 1, "2 * exact, minus 1 if negative, so that -2.5 becomes -3")
    shifted = like(doubled, "after the rate's halvings")
    plus_half = signed(len(doubled) + 1, "the step plus one half, counted in halves")

    @always_comb
    def multiply() -> None:
        exact.next = wrapped(feature * numerator)

    @always_comb
    def double() -> None:
        doubled.next = (exact << 1) - (exact < 0)

    @always_comb
    def divide() -> None:
        shifted.next = doubled >> shift

    @always_comb
    def add_half() -> None:
        plus_half.next = (shifted >> fraction_bits) + 1

    @always_comb
    def round_down() -> None:
        step.next = wrapped(plus_half >> 1)

    return multiply, double, divide, add_half, round_down
