"""What a bus adds to the conditioner: gains and offsets that can be rewritten, and a count of the
inputs that it clips.

A reset must bring back the generated values, but it cannot clear a RAM. So those values stay in a
ROM, and each word of the RAM has a mark which says that it replaces the ROM's. The marks count
only once the first rewrite after a reset has set or cleared them all.
"""

from collections.abc import Sequence

from myhdl import always_comb, always_seq, block

from mark1_golden import Conditioning
from mark1_hdl.fast.counters import count_ones
from mark1_hdl.layers.circuit import LayerCircuit
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import RomStyle, ram, rom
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
    like,
    word,
)
from mark1_hdl.parts.wiring import fields, pack, unpack
from mark1_hdl.ports import CorePorts, Samples


class Rewrite(Bundle):
    """An input's new scaling, which is offered to each row of the tables in turn."""

    def __init__(self, circuit: LayerCircuit[Conditioning], io: CorePorts) -> None:
        self.gain, self.offset = io.scaling.gain, io.scaling.offset
        self.valid = bit("1: the new gain and offset are on offer")
        self.row = below(circuit.beats_in, "the row that they are offered to")
        self.marks_count = bit("1: every row's mark has been written since reset")


@module
def scaling_port(
    circuit: LayerCircuit[Conditioning],
    io: CorePorts,
    drained: Bit,
    new: Rewrite,
    named: Sequence[Bit],
) -> Logic:
    """Waits until the conditioner is empty, and then offers a new gain and offset to one row in
    each clock. A number that is no input's changes nothing. The bus sends no beat meanwhile.

    drained: the conditioner holds no beat
    """
    request, lanes, matches = io.scaling, circuit.lanes_in, list(named)
    first, is_last_row = like(request.index, "the input in the row's first lane"), bit()

    @always_comb
    def compare() -> None:
        for i in range(len(matches)):
            matches[i].next = new.valid and request.index == first + i

    @always_seq(io.clk.posedge, io.rst)
    def visit_rows() -> None:
        if new.valid:
            new.valid.next = not is_last_row
            first.next = wrapped(first + lanes)
        else:
            new.valid.next = request.valid and drained and not request.ready
            first.next = 0
        request.ready.next = new.valid and is_last_row
        if request.ready:
            new.marks_count.next = True

    rows = counter(io.clk, io.rst, new.valid, circuit.beats_in, new.row, is_last_row)
    return compare, visit_rows, rows, probes(first=first)


@block
def rewritable_table(
    clock: Clock,
    generated: tuple[int, ...],
    new: Rewrite,
    is_named: Bit,
    new_value: Word,
    row: Word,
    value: Signed,
    rom_style: RomStyle,
) -> Logic:
    """`value` is that of `row`, one stage later."""
    bits = len(new_value)
    is_signed = len(value) == bits
    if len(generated) == 1:
        stored = word(bits, reset=generated[0] % (1 << bits))

        @always_seq(clock.clk.posedge, clock.rst)
        def load() -> None:
            if is_named:
                stored.next = new_value

        return load, unpack(stored, [value], bits, is_signed)
    write, entry, fetched = bit(), word(bits + 1), word(bits + 1, "the mark, and then the value")
    from_rom, from_ram, is_marked, mark_counts = like(value), like(value), bit(), bit()

    @always_comb
    def choose() -> None:
        write.next = is_named or (new.valid and not new.marks_count)
        value.next = from_ram if is_marked and mark_counts else from_rom

    return (
        choose,
        pack([new_value, is_named], entry),
        ram(
            clock.clk,
            len(generated),
            write=write,
            write_address=new.row,
            write_data=entry,
            read=clock.advance,
            read_address=row,
            read_data=fetched,
        ),
        unpack(fetched, [from_ram], bits, is_signed),
        fields(fetched, [is_marked], [(bits, bits + 1)]),
        delay(clock, new.marks_count, mark_counts, 1),
        rom(clock.clk, generated, clock.advance, row, from_rom, rom_style),
    )


@module
def clip_counter(
    circuit: LayerCircuit[Conditioning], io: CorePorts, scaled: Samples, clips: Sequence[Bit]
) -> Logic:
    """Counts the inputs that were clipped. The count wraps.

    clips: 1: this lane's input was clipped
    """
    flags, counted, in_last_beat = list(clips), [bit() for _ in clips], bit()
    used, row = (circuit.layer.sensors - 1) % len(flags) + 1, below(circuit.beats_in)
    amount, adding = between(0, len(flags), "the inputs that one beat clipped"), bit()
    leaving = bit("a beat leaves the conditioner")

    @always_comb
    def watch() -> None:
        """The spare lanes of a sample's last beat do not count."""
        leaving.next = scaled.valid and scaled.ready
        for i in range(len(flags)):
            counted[i].next = flags[i] and (i < used or not in_last_beat)

    @always_seq(io.clk.posedge, io.rst)
    def count() -> None:
        adding.next = leaving
        if adding:
            io.clipped_count.next = wrapped(io.clipped_count + amount[len(amount) - 1 :])

    return (
        counter(io.clk, io.rst, leaving, circuit.beats_in, row, in_last_beat),
        watch,
        count_ones(Clock(io.clk, io.rst), leaving, counted, amount),
        count,
        probes(row=row, amount=amount, adding=adding),
    )
