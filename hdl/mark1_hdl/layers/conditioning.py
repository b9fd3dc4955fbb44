"""Scales raw readings on their way in, so that an ADC can feed the core directly."""

from myhdl import always_comb, block

from mark1_golden import Conditioning, Format
from mark1_hdl.layers.beat_pipeline import ORDER_PROOF, Beat, beat_pipeline
from mark1_hdl.layers.circuit import Cost, LayerCircuit, dsps_for
from mark1_hdl.layers.gain import added_bits, times_fixed_gain, times_gain
from mark1_hdl.layers.rescaling import Rewrite, clip_counter, rewritable_table, scaling_port
from mark1_hdl.parts.adder_network import adder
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


def _added_bits(circuit: LayerCircuit[Conditioning], largest_gain: int) -> range:
    """A serial core's clock is slow enough for adders after the multiplier."""
    return added_bits(largest_gain.bit_length()) if circuit.machine.serial else range(0)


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
    circuit: LayerCircuit[Conditioning],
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
    scaling, style = circuit.layer, circuit.rom_style(circuit.beats_in)
    gains, offsets = (tuple(table[i] for i in inputs) for table in (scaling.gains, scaling.offsets))
    raw, is_rewritable = scaling.format, not is_named.is_fixed
    most = scaling.gain_format.highest if is_rewritable else max(gains)
    gain, product = between(0, most), between(raw.lowest * most, raw.highest * most)
    if is_rewritable:
        offset = signed(scaling.offset_format.bits)
        centred = signed(max(len(product), len(offset)) + 1)
        tables = [
            rewritable_table(clock, gains, new, is_named, new.gain, gain_row, gain, style),
            rewritable_table(clock, offsets, new, is_named, new.offset, offset_row, offset, style),
        ]
    else:
        offset, centred = between(min(offsets), max(offsets)), between(*scaling.product_range)
        if len(inputs) == 1:
            gain, offset, tables = fixed(gain, gains[0]), fixed(offset, offsets[0]), []
        else:
            tables = [
                rom(clock.clk, gains, clock.advance, gain_row, gain, style),
                rom(clock.clk, offsets, clock.advance, offset_row, offset, style),
            ]
    exact, clipped, clips = like(centred), like(scaled), bit()
    rounding, rounded = (signed(max(len(exact) - scaling.frac, 1) + 1) for _ in range(2))
    return (
        tables,
        times_fixed_gain(clock, raw, reading, gains[0], product)
        if gain.is_fixed
        else times_gain(clock, reading, gain, _added_bits(circuit, most), product),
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
    can_rescale = circuit.machine.can_rescale
    clock, beat, new = Clock(io.clk, io.rst), Beat(circuit), Rewrite(circuit, io)
    offset_row = like(beat.number, "the number of the beat in the first stage")
    is_named = "1: this lane of `new_row` is the input that the host named"
    named = [only_if(can_rescale, bit(is_named)) for _ in beat.values]
    clips = [bit() for _ in beat.values]
    logic: list[Logic] = [
        beat_pipeline(circuit, clock, io, core, beat),
        [] if offset_row.is_fixed else delay(clock, beat.number, offset_row, 1),
        probes(offset_row=offset_row, new=new),
    ]
    for i, own in enumerate(zip(named, beat.values, beat.results, clips, strict=True)):
        inputs = circuit.outputs_of(i)
        logic.append(conditioner_lane(clock, circuit, inputs, beat.number, offset_row, new, *own))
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
        scaling, lanes, rows = self.layer, self.lanes_in, self.beats_in
        gain, offset = scaling.gain_format.bits, scaling.offset_format.bits
        added = len(_added_bits(self, scaling.gain_format.highest))
        dsps = dsps_for(dsp_bits, scaling.format.bits, gain + 1 - added)
        luts = 3 * offset + 2 * added * scaling.format.bits
        roms = (rows, gain), (rows, offset)
        if not (in_block_ram := self.rom_style(rows) == "block"):
            luts += (rows - 1) * (gain + offset) // ROM_BITS_PER_LUT
        memories = roms * in_block_ram
        if self.machine.can_rescale:
            luts += gain + offset
            memories += ((rows, gain + 1), (rows, offset + 1)) * (rows > 1)
        elif not self.machine.serial:
            dsps = 2
        return Cost(lanes * luts, lanes * dsps, memories * lanes)
