"""Scales raw readings on their way in, so that an ADC can feed the core directly."""

from myhdl import always_comb, block

from mark1_golden import Conditioning, Format
from mark1_hdl.layers.beat_pipeline import ORDER_PROOF, Beat, beat_pipeline
from mark1_hdl.layers.circuit import Cost, LayerCircuit, dsps_for
from mark1_hdl.layers.rescaling import Rewrite, clip_counter, rewritable_table, scaling_port
from mark1_hdl.parts.adder_graph import times_constant
from mark1_hdl.parts.adder_network import adder, adder_network, shifter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.rounder import rounder
from mark1_hdl.parts.signals import (
    Bit,
    Clock,
    Logic,
    Sig,
    Signed,
    Word,
    between,
    bit,
    fixed,
    like,
    only_if,
    signed,
)
from mark1_hdl.ports import CorePorts

STAGES = 5
"""They look up the gain, multiply, subtract the offset, round and clip."""
ROM_BITS_PER_LUT = 20


@block
def times_gain(clock: Clock, raw: Format, reading: Signed, gain: Signed, product: Signed) -> Logic:
    """In two stages. A constant gain needs no multiplier, and any other comes a stage late."""
    if gain.is_fixed:
        graph = times_constant(raw.lowest, raw.highest, int(gain))
        node, shift, _ = graph.outputs[0]
        partial = between(node.low, node.high)
        return (
            adder_network(clock, graph, [reading], [partial], [graph.depth // 2, graph.depth + 1]),
            shifter(partial, shift, product),
            probes(partial=partial, shift=shift),
        )
    held, multiplied = like(reading, ""), like(product)

    @always_comb
    def multiply() -> None:
        multiplied.next = held * gain

    return (
        delay(clock, reading, held, 1),
        multiply,
        delay(clock, multiplied, product, 1),
        probes(held=held),
    )


@block
def clipper(value: Signed, to: Format, clipped: Sig, clips: Bit) -> Logic:
    """A value fits if its upper bits only repeat its sign, so no comparator is needed."""
    kept_bits, is_signed = to.bits - to.signed, to.signed
    upper, too_high, too_low = signed(max(len(value) - kept_bits, 1)), bit(), bit()

    @always_comb
    def take_upper_bits() -> None:
        upper.next = wrapped(value >> kept_bits)

    @always_comb
    def compare() -> None:
        too_high.next = value >= 0 and upper != 0
        too_low.next = value < 0 and not (is_signed and upper == -1)

    @always_comb
    def clip() -> None:
        clipped.next = to.highest if too_high else to.lowest if too_low else wrapped(value)
        clips.next = too_high or too_low

    return take_upper_bits, compare, clip


@module
def conditioner_lane(
    clock: Clock,
    scaling: Conditioning,
    inputs: list[int],
    gain_row: Word,
    offset_row: Word,
    new: Rewrite,
    is_named: Bit,
    reading: Signed,
    scaled: Sig,
    was_clipped: Bit,
) -> Logic:
    """Scales one lane's readings: times a gain, less an offset, then rounded and clipped.

    gain_row: the beat's number in its sample, which picks the gain
    offset_row: the same one stage later, which picks the offset
    reading: the raw value
    scaled: the core's input, five stages later
    was_clipped: 1: `scaled` was clipped
    """
    gains, offsets = (tuple(table[i] for i in inputs) for table in (scaling.gains, scaling.offsets))
    raw, is_rewritable = scaling.format, not is_named.is_fixed
    most = scaling.gain_format.highest if is_rewritable else max(gains)
    gain, product = between(0, most), between(raw.lowest * most, raw.highest * most)
    if is_rewritable:
        offset = signed(scaling.offset_format.bits)
        centred = signed(max(len(product), len(offset)) + 1)
        tables = [
            rewritable_table(clock, gains, new, is_named, new.gain, gain_row, gain),
            rewritable_table(clock, offsets, new, is_named, new.offset, offset_row, offset),
        ]
    else:
        offset, centred = between(min(offsets), max(offsets)), between(*scaling.product_range)
        if len(inputs) == 1:
            gain, offset, tables = fixed(gain, gains[0]), fixed(offset, offsets[0]), []
        else:
            tables = [
                rom(clock.clk, gains, clock.advance, gain_row, gain),
                rom(clock.clk, offsets, clock.advance, offset_row, offset),
            ]
    exact, clipped, clips = like(centred), like(scaled), bit()
    rounding, rounded = (signed(max(len(exact) - scaling.frac, 1) + 1) for _ in range(2))
    return (
        tables,
        times_gain(clock, raw, reading, gain, product),
        adder(product, offset, centred, subtract=True),
        delay(clock, centred, exact, 1),
        rounder(exact, scaling.frac, rounding),
        delay(clock, rounding, rounded, 1),
        clipper(rounded, scaling.scaled_format, clipped, clips),
        delay(clock, [clipped, clips], [scaled, was_clipped], 1),
        probes(reading=reading, gain=gain, product=product, offset=offset, exact=exact),
        probes(rounded=rounded, was_clipped=was_clipped, is_named=is_named),
    )


@module
def conditioner(circuit: LayerCircuit[Conditioning], io: CorePorts, core: CorePorts) -> Logic:
    """The conditioner: turns raw readings into the core's scaled inputs, one beat in each clock."""
    scaling, lanes, can_rescale = circuit.layer, circuit.lanes_in, circuit.machine.can_rescale
    clock, beat, new = Clock(io.clk, io.rst), Beat(circuit), Rewrite(circuit, io)
    offset_row = like(beat.number, "the number of the beat in the first stage")
    is_named = "1: this lane of `new_row` is the input that the host named"
    named = [only_if(can_rescale, bit(is_named)) for _ in beat.values]
    clips = [bit() for _ in beat.values]
    # The spare lanes of the last beat repeat the last input.
    inputs = [min(i, scaling.sensors - 1) for i in range(circuit.beats_in * lanes)]
    logic = [
        beat_pipeline(circuit, clock, io, core, beat),
        [] if offset_row.is_fixed else delay(clock, beat.number, offset_row, 1),
        probes(offset_row=offset_row, new=new),
    ]
    for i, own in enumerate(zip(named, beat.values, beat.results, clips, strict=True)):
        logic.append(
            conditioner_lane(clock, scaling, inputs[i::lanes], beat.number, offset_row, new, *own)
        )
    if can_rescale:
        logic.append(scaling_port(circuit, io, beat.none_inside, new, named))
        logic.append(clip_counter(circuit, io, core.sample, clips))
    return logic


class Circuit(LayerCircuit[Conditioning]):
    TITLE, OUTPUT, MODULE = "the conditioner", "scaled", conditioner
    ORDER_PROOF, ARITHMETIC_PROOF = ORDER_PROOF, "arithmetic/conditioning"
    latency = STAGES

    @property
    def facts(self) -> dict[str, str]:
        return {"scaling": f"on the chip, to {self.layer.scaled_format}"}

    def cost(self, dsp_bits: int) -> Cost:
        """A gain that cannot be rewritten may take fewer DSPs."""
        gain, offset = self.layer.gain_format.bits, self.layer.offset_format.bits
        lanes, rows = self.lanes_in, self.beats_in
        luts = 3 * offset + (rows - 1) * (gain + offset) // ROM_BITS_PER_LUT
        if not self.machine.can_rescale:
            return Cost(luts=lanes * luts, dsps=lanes * 2)
        return Cost(
            luts=lanes * (luts + gain + offset) + self.machine.counter_bits,
            dsps=lanes * dsps_for(dsp_bits, self.layer.format.bits, gain + 1),
            memories=((rows, gain + 1), (rows, offset + 1)) * lanes if rows > 1 else (),
        )
