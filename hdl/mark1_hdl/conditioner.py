"""Scales raw readings on their way in, so that an ADC can feed the core directly."""

from myhdl import always_comb, always_seq, block

from mark1_golden import Conditioning, Format, Machine
from mark1_hdl.comparator import at_least
from mark1_hdl.front import TAGS, front, pairs
from mark1_hdl.parts.adder_graph import AdderGraph, multiple
from mark1_hdl.parts.adder_network import adder, adder_network, shifter
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, below, between, bit, like, signed
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.step import rounder

STAGES = 5
"""The gain's look-up, the product, the offset, the rounding and the clipping."""


@block
def fixed_gain(clock: Clock, raw: Format, gain: int, reading: Sig, product: Sig) -> Logic:
    """A lane that has one input needs no multiplier. Two stages."""
    graph = AdderGraph([(raw.lowest, raw.highest)], keep_signs=True)
    graph.outputs.append(graph.total(multiple(graph.sources[0], gain)))
    node, shift, _ = graph.outputs[0]
    partial = between(node.low, node.high)
    cuts = [graph.depth // 2, graph.depth + 1]
    return adder_network(clock, graph, [reading], [partial], cuts), shifter(partial, shift, product)


@block
def gain_by_row(
    clock: Clock, gains: tuple[int, ...], row: Sig, reading: Sig, product: Sig
) -> Logic:
    """Two stages."""
    gain, held, exact = between(0, max(gains)), like(reading), like(product)

    @always_comb
    def multiply() -> None:
        exact.next = held * gain

    return (
        rom(clock.clk, gains, clock.advance, row, gain),
        delay(clock, reading, held, 1),
        multiply,
        delay(clock, exact, product, 1),
    )


@block
def clipper(value: Sig, to: Format, clipped: Sig) -> Logic:
    lowest, highest = to.lowest, to.highest
    in_reach, too_high = bit(), bit()

    @always_comb
    def clip() -> None:
        # Not one expression: beside a large constant, `value` would lose its sign.
        if too_high:
            clipped.next = highest
        elif in_reach:
            clipped.next = value
        else:
            clipped.next = lowest

    return at_least(value, lowest, in_reach), at_least(value, highest + 1, too_high), clip


@block
def conditioner_lane(
    clock: Clock,
    scaling: Conditioning,
    inputs: list[int],
    to: Format,
    row: Sig,
    reading: Sig,
    scaled: Sig,
) -> Logic:
    """Takes each of `inputs` in turn."""
    gains, offsets = (tuple(table[i] for i in inputs) for table in (scaling.gains, scaling.offsets))
    raw, most = scaling.format, max(gains)
    product = between(raw.lowest * most, raw.highest * most)
    early, offset = (between(min(offsets), max(offsets)) for _ in range(2))
    centred, exact = (between(*scaling.product_range) for _ in range(2))
    rounding, rounded = (signed(max(len(exact) - scaling.frac, 1) + 1) for _ in range(2))
    clipped = like(scaled)
    return (
        gain_by_row(clock, gains, row, reading, product)
        if len(inputs) > 1
        else fixed_gain(clock, raw, gains[0], reading, product),
        rom(clock.clk, offsets, clock.advance, row, early),
        delay(clock, early, offset, 1),
        adder(product, offset, centred, subtract=True),
        delay(clock, centred, exact, 1),
        rounder(exact, scaling.frac, rounding),
        delay(clock, rounding, rounded, 1),
        clipper(rounded, to, clipped),
        delay(clock, clipped, scaled, 1),
    )


@block
def conditioner(machine: Machine, io: Bundle, core: Bundle) -> Logic:
    scaling, to, lanes = machine.conditioning, machine.scaled_format, machine.port_lanes
    assert scaling
    clock, raw = Clock(io.clk, io.rst, advance=bit()), scaling.format
    readings = [between(raw.lowest, raw.highest) for _ in range(lanes)]
    scaled = [signed(to.bits) for _ in readings]
    row, inside = below(machine.port_beats), below(STAGES + 1)
    at_end, taken, drained = bit(), bit(), bit()

    @always_comb
    def stall() -> None:
        clock.advance.next = core.sample_ready or not core.sample_valid
        drained.next = inside == 0

    @always_comb
    def watch() -> None:
        taken.next = io.sample_valid and io.sample_ready

    @always_seq(io.clk.posedge, io.rst)
    def count_beats() -> None:
        if clock.advance and taken != core.sample_valid:
            inside.next = inside + 1 if taken else inside - 1

    inputs = [min(i, machine.sensors - 1) for i in range(machine.port_beats * lanes)]
    return (
        stall,
        front(io, core, clock.advance, row, drained),
        watch,
        count_beats,
        counter(io.clk, io.rst, taken, machine.port_beats, row, at_end),
        unpack(io.sample_data, readings, raw.bits, raw.signed),
        [
            conditioner_lane(
                clock, scaling, inputs[lane::lanes], to, row, readings[lane], scaled[lane]
            )
            for lane in range(lanes)
        ],
        pack(scaled, core.sample_data),
        flag_delay(clock, taken, core.sample_valid, STAGES),
        [delay(clock, outer, inner, STAGES) for outer, inner in pairs(TAGS, io, core)],
    )
