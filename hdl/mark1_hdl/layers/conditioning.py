"""Scales raw readings on their way in, so that an ADC can feed the core directly."""

from myhdl import always_comb, always_seq, block

from mark1_golden import Conditioning, Format
from mark1_hdl.fast.comparator import at_least
from mark1_hdl.layers.circuit import Cost, LayerCircuit, dsps_for
from mark1_hdl.layers.front import front
from mark1_hdl.layers.rescaling import (
    Rewrite,
    clip_counter,
    rewritable_row,
    rewritable_table,
    scaling_port,
)
from mark1_hdl.parts.adder_graph import times_constant
from mark1_hdl.parts.adder_network import adder, adder_network, shifter
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.rounder import rounder
from mark1_hdl.parts.signals import (
    Bit,
    Clock,
    Logic,
    Signed,
    Word,
    below,
    between,
    bit,
    fixed,
    like,
    signed,
    word,
)
from mark1_hdl.parts.wiring import pack, unpack, wire
from mark1_hdl.ports import CorePorts

STAGES = 5
"""The gain's look-up, the product, the offset, the rounding and the clipping."""


@block
def fixed_gain(clock: Clock, raw: Format, gain: int, reading: Signed, product: Signed) -> Logic:
    """A lane that has one input needs no multiplier. It takes two steps."""
    graph = times_constant(raw.lowest, raw.highest, gain)
    node, shift, _ = graph.outputs[0]
    partial = between(node.low, node.high)
    cuts = [graph.depth // 2, graph.depth + 1]
    return (
        adder_network(clock, graph, [reading], [partial], cuts),
        shifter(partial, shift, product),
        probes(partial=partial, shift=shift),
    )


@block
def gain_by_row(
    clock: Clock, gains: tuple[int, ...], row: Word, reading: Signed, product: Signed
) -> Logic:
    """It takes two steps."""
    gain, held, multiplied = between(0, max(gains)), like(reading, ""), like(product)

    @always_comb
    def multiply() -> None:
        multiplied.next = held * gain

    return (
        rom(clock.clk, gains, clock.advance, row, gain),
        delay(clock, reading, held, 1),
        multiply,
        delay(clock, multiplied, product, 1),
        probes(gain=gain, held=held),
    )


@block
def clipper(value: Signed, to: Format, clipped: Signed, clips: Bit) -> Logic:
    in_reach, too_high = bit(), bit()

    @always_comb
    def clip() -> None:
        clipped.next = to.highest if too_high else wrapped(value) if in_reach else to.lowest
        clips.next = too_high or not in_reach

    return at_least(value, to.lowest, in_reach), at_least(value, to.highest + 1, too_high), clip


@block
def last_steps(
    clock: Clock, centred: Signed, frac: int, to: Format, scaled: Signed, was_clipped: Bit
) -> Logic:
    """Rounds and clips the exact value, in three steps."""
    exact, clipped, clips = like(centred), like(scaled), bit()
    rounding, rounded = (signed(max(len(exact) - frac, 1) + 1) for _ in range(2))
    return (
        delay(clock, centred, exact, 1),
        rounder(exact, frac, rounding),
        delay(clock, rounding, rounded, 1),
        clipper(rounded, to, clipped, clips),
        delay(clock, [clipped, clips], [scaled, was_clipped], 1),
        probes(exact=exact, rounded=rounded, was_clipped=was_clipped),
    )


@module
def conditioner_lane(
    clock: Clock,
    scaling: Conditioning,
    inputs: list[int],
    to: Format,
    row: Word,
    reading: Signed,
    scaled: Signed,
) -> Logic:
    """Scales one lane's readings: times a gain, less an offset, then rounded and clipped.

    row: the beat's number in its sample, which picks the gain and the offset
    reading: the raw value
    scaled: the core's input, five steps later
    """
    gains, offsets = (tuple(table[i] for i in inputs) for table in (scaling.gains, scaling.offsets))
    raw, most = scaling.format, max(gains)
    product = between(raw.lowest * most, raw.highest * most)
    fetched_offset, offset = (between(min(offsets), max(offsets)) for _ in range(2))
    centred = between(*scaling.product_range)
    if len(set(offsets)) == 1:
        offset = fixed(offset, offsets[0])
    return (
        gain_by_row(clock, gains, row, reading, product)
        if len(inputs) > 1
        else fixed_gain(clock, raw, gains[0], reading, product),
        []
        if offset.is_fixed
        else [
            rom(clock.clk, offsets, clock.advance, row, fetched_offset),
            delay(clock, fetched_offset, offset, 1),
        ],
        adder(product, offset, centred, subtract=True),
        last_steps(clock, centred, scaling.frac, to, scaled, bit()),
        probes(reading=reading, product=product, fetched_offset=fetched_offset, offset=offset),
    )


@module
def rewritable_lane(
    clock: Clock,
    scaling: Conditioning,
    inputs: list[int],
    to: Format,
    row: Word,
    write: Bit,
    new: Rewrite,
    reading: Signed,
    scaled: Signed,
    was_clipped: Bit,
) -> Logic:
    """Scales one lane's readings by gains and offsets that a host can rewrite.

    row: the beat's number in its sample, which picks the gain and the offset
    write: 1: take the new gain and offset
    reading: the raw value
    scaled: the core's input, five steps later
    was_clipped: 1: `scaled` was clipped
    """
    gains = tuple(scaling.gains[i] for i in inputs)
    offsets = tuple(scaling.offsets[i] % (1 << len(new.offset)) for i in inputs)
    has_rows, raw, most = len(inputs) > 1, scaling.format, scaling.gain_format.highest
    gain = word(len(new.gain), reset=0 if has_rows else gains[0])
    offset_bits = word(len(new.offset), reset=0 if has_rows else offsets[0])
    fetched_offset, offset = (signed(len(new.offset)) for _ in range(2))
    held, factor = like(reading, ""), between(0, most)
    multiplied, product = (between(raw.lowest * most, raw.highest * most) for _ in range(2))
    centred = signed(max(len(product), len(offset)) + 1)
    news, values = [new.gain, new.offset], [gain, offset_bits]

    @always_comb
    def multiply() -> None:
        multiplied.next = held * factor

    return (
        rewritable_table(clock, (gains, offsets), row, write, new.row, news, values)
        if has_rows
        else rewritable_row(clock, write, news, values),
        wire(gain, factor),
        unpack(offset_bits, [fetched_offset], len(offset), signed=True),
        delay(clock, reading, held, 1),
        multiply,
        delay(clock, multiplied, product, 1),
        delay(clock, fetched_offset, offset, int(has_rows)),
        adder(product, offset, centred, subtract=True),
        last_steps(clock, centred, scaling.frac, to, scaled, was_clipped),
        probes(reading=reading, product=product, fetched_offset=fetched_offset, offset=offset),
        probes(gain=factor, held=held, write=write),
    )


@module
def conditioner(circuit: LayerCircuit[Conditioning], io: CorePorts, core: CorePorts) -> Logic:
    """The conditioner: turns raw readings into the core's scaled inputs, one beat in each clock."""
    machine, scaling, lanes = circuit.machine, circuit.layer, circuit.lanes_in
    to = scaling.scaled_format
    clock, raw = Clock(io.clk, io.rst), scaling.format
    readings = [between(raw.lowest, raw.highest) for _ in range(lanes)]
    scaled = [signed(to.bits) for _ in readings]
    row, in_flight = below(machine.port_beats), below(STAGES + 1, "beats in the pipeline")
    at_end, taken, leaving, drained = bit(), bit(), bit(), bit()

    @always_comb
    def stall() -> None:
        clock.advance.next = core.sample.ready or not core.sample.valid
        drained.next = in_flight == 0

    @always_comb
    def watch() -> None:
        taken.next = io.sample.valid and io.sample.ready
        leaving.next = core.sample.valid and core.sample.ready

    @always_seq(io.clk.posedge, io.rst)
    def count_beats() -> None:
        if clock.advance and taken != core.sample.valid:
            in_flight.next = in_flight + 1 if taken else in_flight - 1

    inputs = [min(i, machine.sensors - 1) for i in range(machine.port_beats * lanes)]
    shared = [(clock, scaling, inputs[lane::lanes], to, row) for lane in range(lanes)]
    if machine.can_rescale:
        new, writes, clips = Rewrite(machine, io), [bit() for _ in scaled], [bit() for _ in scaled]
        arithmetic = [
            scaling_port(machine, io, drained, new.row, writes),
            [
                rewritable_lane(*shared[i], writes[i], new, readings[i], scaled[i], clips[i])
                for i in range(lanes)
            ],
            clip_counter(machine, io, leaving, clips),
        ]
    else:
        arithmetic = [conditioner_lane(*shared[i], readings[i], scaled[i]) for i in range(lanes)]
    return (
        stall,
        front(io, core, clock.advance, row, drained),
        watch,
        count_beats,
        counter(io.clk, io.rst, taken, machine.port_beats, row, at_end),
        unpack(io.sample.data, readings, raw.bits, raw.signed),
        arithmetic,
        pack(scaled, core.sample.data),
        flag_delay(clock, taken, core.sample.valid, STAGES),
        delay(clock, io.sample.tags, core.sample.tags, STAGES),
        probes(io=io, core=core, row=row, in_flight=in_flight, stages=STAGES),
        probes(advance=clock.advance, leaving=leaving),
    )


class Circuit(LayerCircuit[Conditioning]):
    TITLE, OUTPUT, MODULE = "the conditioner", "scaled", conditioner
    ORDER_PROOF, ARITHMETIC_PROOF = "layers/conditioning", "arithmetic/conditioning"
    latency = STAGES

    @property
    def facts(self) -> dict[str, str]:
        return {"scaling": f"on the chip, to {self.layer.scaled_format}"}

    def cost(self, dsp_bits: int) -> Cost:
        """A gain that cannot be rewritten may take fewer DSPs."""
        operands = self.layer.format.bits, self.layer.gain_format.bits + 1
        each = dsps_for(dsp_bits, *operands) if self.machine.can_rescale else 2
        return Cost(dsps=self.lanes_in * each)
