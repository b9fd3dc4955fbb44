"""What an update adds to each weight."""

from myhdl import always_comb

from mark1_golden import Machine
from mark1_golden.fixed import nearest
from mark1_hdl.core.step_size import step_size
from mark1_hdl.parts.adder_graph import times_constant
from mark1_hdl.parts.adder_network import adder_network, shifter
from mark1_hdl.parts.delay import register
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Clock,
    Logic,
    Signed,
    Word,
    between,
    bit,
    fixed,
    like,
)


class Input(Bundle):
    """The input at the index."""

    def __init__(self, machine: Machine) -> None:
        x = machine.input_format
        self.value = between(x.lowest, x.highest, "the input at the index")
        self.is_one = bit("that input is always 1, as the bias's is")
        if machine.tables:  # The sample chooses a table's weight, and does not multiply it.
            self.value, self.is_one = fixed(self.value), fixed(self.is_one, True)


def step_signal(machine: Machine) -> Signed:
    x, rate = machine.input_format, machine.weight_format.raw(machine.rule.rate)
    largest = max(rate, nearest(machine.gain * max(-x.lowest, x.highest)))
    return between(-largest, largest, "what is added to the weight that was read")


@module
def signed_step(
    clock: Clock, machine: Machine, x: Input, shift: Word, up: Bit, step: Signed
) -> Logic:
    """Works out a weight's step while that weight is read. A step down is a negative one, so that
    the update unit needs only one adder.

    shift: how often the learning rate is halved
    up: 1: the weight moves with its input; 0: against it
    """
    # An input's rate and the bias's are the same odd number, each times a power of two. Adders take
    # the odd part, which would otherwise need a second multiplier.
    form, rate = machine.input_format, machine.rule.rate * (1 << machine.weight_format.frac)
    odd = rate.numerator // (rate.numerator & -rate.numerator)
    gain = min(rate, machine.gain) / odd
    for_one, factor = int(rate / gain), int(machine.gain / gain) // odd
    largest = max(for_one, odd * factor * max(-form.lowest, form.highest))

    multiple = between(form.lowest * odd, form.highest * odd, "the input times the rate's odd part")
    size = between(-largest, largest, "the step, but for a power of two")
    directed, next_step = like(size, "the same, with its direction"), like(step, "")
    inverted = like(size, "for a step down, with every bit inverted")
    doublings = factor.bit_length() - 1
    if x.value.is_fixed:
        multiple = fixed(multiple)

    @always_comb
    def choose() -> None:
        size.next = for_one if x.is_one else multiple << doublings

    @always_comb
    def invert() -> None:
        inverted.next = size if up else ~size

    @always_comb
    def direct() -> None:
        """Minus a number is its inverse plus 1."""
        directed.next = wrapped(inverted + (not up))

    adders = times_constant(form.lowest, form.highest, odd)
    return (
        [] if multiple.is_fixed else adder_network(clock, adders, [x.value], [multiple], []),
        (choose, invert, direct),
        shifter(directed, gain.numerator.bit_length() - 1, next_step)
        if gain >= 1 and shift.is_fixed  # Then there is nothing to round.
        else step_size(gain, directed, shift, next_step),
        register(clock.clk, fixed(bit(), True), next_step, step),
    )
