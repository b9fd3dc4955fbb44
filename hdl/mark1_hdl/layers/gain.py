"""Multiplies a reading by its gain, in two stages."""

from myhdl import always_comb, block

from mark1_golden import Format
from mark1_hdl.parts.adder_graph import times_constant
from mark1_hdl.parts.adder_network import adder_network, shifter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, between, like, signed
from mark1_hdl.parts.wiring import unpack

DSP_GAIN_BITS = 15
"""The smallest DSP takes signed operands of 16 bits, and a gain has no sign."""
MOST_ADDED_BITS = 4
"""An adder for each further bit of a gain costs less than a second DSP, up to this many."""


@block
def times_fixed_gain(
    clock: Clock, raw: Format, reading: Signed, gain: int, product: Signed
) -> Logic:
    """Shifts and adders, with no multiplier."""
    graph = times_constant(raw.lowest, raw.highest, gain)
    node, shift, _ = graph.outputs[0]
    partial = between(node.low, node.high)
    return (
        adder_network(clock, graph, [reading], [partial], [graph.depth // 2, graph.depth + 1]),
        shifter(partial, shift, product),
        probes(partial=partial, shift=shift),
    )


def added_bits(gain_bits: int) -> range:
    """The upper bits of a gain that a core which spares its DSPs leaves to adders."""
    upper = range(DSP_GAIN_BITS, gain_bits)
    return upper if len(upper) <= MOST_ADDED_BITS else range(0)


@block
def times_gain(clock: Clock, reading: Signed, gain: Signed, added: range, product: Signed) -> Logic:
    """The gain comes one stage after the reading. Its `added` bits do not go to the multiplier."""
    held, factor = like(reading, ""), signed(added.start + 1) if added else gain
    partials = [*(signed(len(reading) + place) for place in added), like(product)]

    @always_comb
    def multiply() -> None:
        partials[0].next = held * factor

    return (
        delay(clock, reading, held, 1),
        unpack(gain, [factor], added.start) if added else [],
        multiply,
        [_add_bit(held, gain, place, *partials[i : i + 2]) for i, place in enumerate(added)],
        delay(clock, partials[-1], product, 1),
        probes(held=held, added=list(added)),
    )


@block
def _add_bit(reading: Signed, gain: Signed, place: int, so_far: Signed, total: Signed) -> Logic:
    @always_comb
    def add() -> None:
        total.next = wrapped(so_far + (reading << place)) if gain[place] else so_far

    return add
