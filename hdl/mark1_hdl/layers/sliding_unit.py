"""One lane of the frame layer: an association unit that slides along a frame."""

from myhdl import always, always_comb, always_seq, block

from mark1_golden import FrameUnits
from mark1_golden.layers.frames import LEVEL, SCALED, TAPS
from mark1_hdl.layers.conditioning import clipper
from mark1_hdl.layers.record_rom import record_rom
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import RomStyle, ram
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Clock,
    Logic,
    Signed,
    Word,
    below,
    between,
    bit,
    index_bits,
    like,
    signals_in,
    signed,
    word,
)
from mark1_hdl.parts.wiring import fields, pack, unpack

STAGES = 8
"""The address, the RAM, the operands, two of adders, the threshold, the count and the clipping."""
TO_SUM = 5


def ring_steps(layer: FrameUnits) -> int:
    """The ring buffer holds a frame, and the hop that arrives while that frame is scanned."""
    return layer.length + layer.hop


def ring_words(layer: FrameUnits) -> int:
    return ring_steps(layer) << (layer.sensors - 1).bit_length()


class Fill(Bundle):
    """The write port of every copy of the ring buffer."""

    def __init__(self, layer: FrameUnits, data: Word) -> None:
        self.enable = bit("1: store a reading")
        self.address = below(ring_words(layer), "its time step's place, and its channel")
        self.data = data


class Scan(Bundle):
    """What all lanes do together: one pass over the frame for each unit."""

    def __init__(self, layer: FrameUnits, rows: int) -> None:
        self.oldest = below(ring_steps(layer), "the place of the frame's first time step")
        self.row = below(rows, "which of a lane's units")
        self.starting = bit("the pass's first clock, in which the unit is looked up")
        self.reading = bit("high for one clock for each time step of the frame")


class Wiring(Bundle):
    """A row of the ROM, which holds still for a whole pass."""

    def __init__(self, layer: FrameUnits) -> None:
        _, spacings, _, thresholds, gains, offsets = zip(*layer.units, strict=True)
        self.channel = below(layer.sensors, "the channel that the unit reads")
        self.spacing = word(max(spacings).bit_length(), "time steps from one tap to the next")
        self.pattern = word(2, "the taps' signs, oldest first: ++--, +-+-, +--+, or 000+")
        self.gain = word(index_bits(max(gains) + 1), "what each firing adds to the count")
        self.threshold = between(min(thresholds), max(thresholds), "a greater sum fires")
        self.start = between(-max(offsets), 0, "the scaled count of a unit that never fires")


@block
def walk(clock: Clock, length: int, scan: Scan, spacing: Word, position: Word, whole: Bit) -> Logic:
    """Visits every time step once, in strides of `spacing`: 0, 3, 6 ... 1, 4, 7 ... 2, 5, 8.

    So the last four readings are the unit's four taps, and one read in each clock is enough.
    They are `whole` from the fourth reading of each round.
    """
    next_round = like(position, "where the next round of strides begins")
    strides, ahead = word(2, "made in this round, up to three"), word(len(position) + 1)

    @always_comb
    def look_ahead() -> None:
        ahead.next = position + spacing
        whole.next = scan.reading and strides == TAPS - 1

    @always_seq(clock.clk.posedge, clock.rst)
    def stride() -> None:
        if not scan.reading:
            position.next = 0
            next_round.next = 1
            strides.next = 0
        elif ahead >= length:
            position.next = next_round
            next_round.next = next_round + 1
            strides.next = 0
        else:
            position.next = wrapped(ahead)
            if not whole:
                strides.next = strides + 1

    return look_ahead, stride, probes(time=position, next_round=next_round, strides=strides)


@block
def tap_sum(clock: Clock, pattern: Word, newest: Signed, total: Signed) -> Logic:
    """Two of the last four readings less the other two, three stages later."""
    oldest, second, third = (like(newest, "") for _ in range(3))
    plus, also_plus, minus, also_minus = (like(newest, "") for _ in range(4))
    excitation, inhibition = (signed(len(newest) + 1) for _ in range(2))

    @always(clock.clk.posedge)
    def add() -> None:
        third.next = newest
        second.next = third
        oldest.next = second

        plus.next = 0 if pattern == LEVEL else oldest
        also_plus.next = second if pattern == 0 else third if pattern == 1 else newest
        minus.next = third if pattern == 0 else second
        also_minus.next = third if pattern == 2 else newest

        excitation.next = plus + also_plus
        if pattern == LEVEL:
            inhibition.next = 0
        else:
            inhibition.next = minus + also_minus

        total.next = excitation - inhibition

    return add


@module
def sliding_unit(
    clock: Clock,
    layer: FrameUnits,
    units: list[int],
    rom_style: RomStyle,
    fill: Fill,
    scan: Scan,
    scaled: Signed,
) -> Logic:
    """One lane of the frame layer, with its own copy of the signal. In each pass it slides one
    association unit along the frame, and counts the places at which the unit fires.

    The count begins below zero and rises by a gain, so it is scaled without a multiplier.

    scaled: the unit's count, once the pass is over
    """
    x, frac, unit = layer.format, layer.gain_frac, Wiring(layer)
    position, place = below(layer.length, "the time step to read"), like(scan.oldest, "its place")
    address, fetched, reading = like(fill.address, ""), word(x.bits), between(x.lowest, x.highest)
    total = signed(len(reading) + 2, "the sum of the four taps")
    whole, has_total, fired = bit("all four taps are in the frame"), bit(), bit()
    loading = bit("the unit has been looked up, and its count begins")
    most = max(u.gain for u in layer.units) * layer.length
    count = between(unit.start.min << frac, most, "the scaled count, with its fraction")
    whole_count, clipped = signed(len(count) - frac), like(scaled, "")
    own = [layer.units[number] for number in units]
    rows = [(u.channel, u.spacing, u.pattern, u.gain, u.threshold, -u.offset) for u in own]
    ring, unwrapped = ring_steps(layer), word(len(place) + 1, "the place, if the ring had no end")

    @always_comb
    def locate() -> None:
        unwrapped.next = scan.oldest + position

    @always(clock.clk.posedge)
    def slide() -> None:
        place.next = wrapped(unwrapped - ring if unwrapped >= ring else unwrapped)
        fired.next = has_total and total > unit.threshold
        loading.next = scan.starting
        if loading:
            count.next = unit.start << frac
        elif fired:
            count.next = count + unit.gain

    return (
        record_rom(clock.clk, rows, scan.starting, scan.row, list(signals_in(unit)), rom_style),
        walk(clock, layer.length, scan, unit.spacing, position, whole),
        pack([place] if unit.channel.is_fixed else [unit.channel, place], address),
        ram(
            clock.clk,
            ring_words(layer),
            write=fill.enable,
            write_address=fill.address,
            write_data=fill.data,
            read=clock.advance,
            read_address=address,
            read_data=fetched,
        ),
        unpack(fetched, [reading], x.bits, x.signed),
        tap_sum(clock, unit.pattern, reading, total),
        flag_delay(clock, whole, has_total, TO_SUM),
        locate,
        slide,
        fields(count, [whole_count], [(frac, len(count))], signed=True),
        clipper(whole_count, SCALED, clipped, bit()),
        delay(clock, clipped, scaled, 1),
        probes(unit=unit, place=place, total=total, fired=fired, count=count, scaled=scaled),
        probes(whole=whole, has_total=has_total, loading=loading, clipped=clipped),
    )
