"""What a bus adds to the conditioner: gains and offsets that can be rewritten, and a count of the
inputs that it clips."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.fast.counters import count_ones
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import ram, rom
from mark1_hdl.parts.select import choose, mux
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Clock,
    Logic,
    Sig,
    Word,
    below,
    between,
    bit,
    like,
    word,
)
from mark1_hdl.parts.wiring import pack, split
from mark1_hdl.ports import CorePorts


class Rewrite(Bundle):
    """An input's new scaling, on its way to that input's lane."""

    def __init__(self, machine: Machine, io: CorePorts) -> None:
        self.row = below(machine.port_beats, "the beat that has the input")
        self.gain, self.offset = io.scaling.gain, io.scaling.offset


@module
def scaling_port(
    machine: Machine, io: CorePorts, drained: Bit, row: Word, writes: Sequence[Bit]
) -> Logic:
    """Waits until the conditioner is empty, and finds an input's row and lane by subtracting the
    lanes once in each clock. A number that is no input's changes nothing.

    drained: the conditioner holds no beat
    writes: 1: this lane takes the new gain and offset
    """
    request, lanes, inputs, strobes = io.scaling, machine.port_lanes, machine.sensors, list(writes)
    rest, searching, found = like(request.index, "the input, less the rows passed"), bit(), bit()

    @always_comb
    def look() -> None:
        found.next = searching and rest < lanes

    @always_seq(io.clk.posedge, io.rst)
    def search() -> None:
        request.ready.next = found
        searching.next = request.valid and drained and not (found or request.ready)
        if not searching:
            rest.next = request.index
            row.next = 0
        elif not found:
            rest.next = wrapped(rest - lanes)
            row.next = row + 1
        for i in range(len(strobes)):
            strobes[i].next = found and rest == i and request.index < inputs

    return look, search, probes(searching=searching, rest=rest, row=row)


@block
def rewritable_table(
    clock: Clock,
    initial: tuple[tuple[int, ...], ...],
    row: Word,
    write: Bit,
    write_row: Word,
    new: Sequence[Sig],
    values: Sequence[Sig],
) -> Logic:
    """`values` are a row's, one step later. `initial` has a column for each of them.

    A RAM cannot be reset, so a ROM answers for each row until that row has been rewritten.
    """
    rewritten = [bit("this row has been rewritten since reset") for _ in initial[0]]
    is_rewritten, from_ram = bit(), bit()
    entry, fetched = (word(sum(map(len, new))) for _ in range(2))
    stored, generated = ([like(value, "") for value in values] for _ in range(2))

    @always_seq(clock.clk.posedge, clock.rst)
    def mark() -> None:
        for i in range(len(rewritten)):
            if write and write_row == i:
                rewritten[i].next = True

    return (
        mark,
        choose(row, rewritten, is_rewritten),
        register(clock.clk, clock.advance, is_rewritten, from_ram),
        pack(new, entry),
        ram(
            clock.clk,
            len(rewritten),
            write=write,
            write_address=write_row,
            write_data=entry,
            read=clock.advance,
            read_address=row,
            read_data=fetched,
        ),
        split(fetched, stored),
        [
            rom(clock.clk, column, clock.advance, row, value)
            for column, value in zip(initial, generated, strict=True)
        ],
        mux(from_ram, stored, generated, values),
        probes(rewritten=rewritten),
    )


@block
def rewritable_row(clock: Clock, write: Bit, new: Sequence[Sig], values: Sequence[Sig]) -> Logic:
    """A table of one row is registers, which a reset restores."""
    sources, sinks = list(new), list(values)

    @always_seq(clock.clk.posedge, clock.rst)
    def load() -> None:
        if write:
            for i in range(len(sinks)):
                sinks[i].next = sources[i]

    return load


@module
def clip_counter(machine: Machine, io: CorePorts, leaving: Bit, clips: Sequence[Bit]) -> Logic:
    """Counts the inputs that were clipped. The count wraps.

    leaving: a beat leaves the conditioner
    clips: 1: this lane's input was clipped
    """
    flags, counted, in_last_beat = list(clips), [bit() for _ in clips], bit()
    used, row = (machine.sensors - 1) % machine.port_lanes + 1, below(machine.port_beats)
    amount, adding = between(0, len(flags), "the inputs that one beat clipped"), bit()

    @always_comb
    def ignore_spare_lanes() -> None:
        for i in range(len(flags)):
            counted[i].next = flags[i] and (i < used or not in_last_beat)

    @always_seq(io.clk.posedge, io.rst)
    def count() -> None:
        adding.next = leaving
        if adding:
            io.clipped_count.next = wrapped(io.clipped_count + amount[len(amount) - 1 :])

    return (
        counter(io.clk, io.rst, leaving, machine.port_beats, row, in_last_beat),
        ignore_spare_lanes,
        count_ones(Clock(io.clk, io.rst), leaving, counted, amount),
        count,
        probes(row=row, amount=amount, adding=adding),
    )
