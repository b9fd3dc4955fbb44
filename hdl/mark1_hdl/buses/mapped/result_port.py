"""Keeps the latest result for the registers."""

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses.mapped.registers import FRAME_COUNT_BITS
from mark1_hdl.buses.mapped.sample_port import Progress
from mark1_hdl.buses.registers import WORD_BITS
from mark1_hdl.layers.result_gap import Search, gap_finder
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import register
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.select import select, select_clocks
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Logic,
    Word,
    below,
    bit,
    fixed,
    like,
    only_if,
    signed,
    word,
)
from mark1_hdl.parts.wiring import split, unpack, wire
from mark1_hdl.ports import CorePorts

OUTSTANDING_BITS = 8
"""Enough to count all the samples that the queue and the deepest pipeline can hold."""


class Latest(Bundle):
    """The register fields of the same names."""

    def __init__(self, machine: Machine, core: CorePorts) -> None:
        bits = machine.result_format.bits
        self.answer = like(core.result.class_, "the latest result's class")
        self.updated = like(core.result.updated)
        self.no_answer = bit("1: the latest sample has no result")
        self.frame_count = only_if(
            machine.frames is not None, word(FRAME_COUNT_BITS, "frames answered")
        )
        self.sum_unit = below(machine.units, "the unit whose sum is shown")
        self.sum = word(WORD_BITS, "that sum's low word")
        self.sum_high = only_if(bits > WORD_BITS, word(WORD_BITS, "its high word"))
        self.gap = word(min(bits, WORD_BITS), "the gap's low word")
        self.gap_high = only_if(bits > WORD_BITS, word(max(1, bits - WORD_BITS), "its high word"))


@block
def sums_in_turn(machine: Machine, core: CorePorts, valid: Bit, unit: Word, value: Word) -> Logic:
    """Gives a parallel core's sums one at a time, as a serial core does. Then takes its result."""
    result, clocks = core.result, select_clocks(machine.units) + 1
    sums = [like(value, "") for _ in range(machine.units)]
    turn, tick = below(machine.units + 1), below(clocks, "the clock's number in its turn")
    selected, turn_ends, is_last = bit(), bit(), bit()

    @always_comb
    def steer() -> None:
        turn_ends.next = result.valid and selected
        valid.next = result.valid and selected and not is_last
        result.ready.next = selected and is_last
        unit.next = wrapped(turn)

    return (
        steer,
        counter(core.clk, core.rst, result.valid, clocks, tick, selected),
        counter(core.clk, core.rst, turn_ends, machine.units + 1, turn, is_last),
        unpack(result.sums, sums, len(value)),
        select(core.clk, fixed(bit(), 1), unit, sums, value),
    )


@module
def sum_memory(machine: Machine, core: CorePorts, unit: Word, total: Word) -> Logic:
    """Stores a result's sums in a RAM, and then takes the result from the core.

    unit: the unit to read
    total: its sum, one clock later
    """
    result, one_at_a_time = core.result, core.result.sums.is_fixed
    if one_at_a_time:
        write, address, value = core.sum.valid, core.sum.unit, core.sum.value
    elif machine.units == 1:
        write, address, value = result.valid, unit, result.sums
    else:
        write, address, value = bit("a sum arrives"), like(unit, "its unit"), like(total, "the sum")
    source = (
        wire(fixed(bit(), 1), result.ready)
        if one_at_a_time or machine.units == 1
        else sums_in_turn(machine, core, write, address, value)
    )
    if machine.units == 1:
        return source, register(core.clk, write, value, total)
    read = bit()

    @always_comb
    def avoid_collision() -> None:
        read.next = not write

    return (
        source,
        avoid_collision,
        ram(
            core.clk,
            machine.units,
            write=write,
            write_address=address,
            write_data=value,
            read=read,
            read_address=unit,
            read_data=total,
        ),
    )


@module
def result_port(
    machine: Machine, core: CorePorts, sent: Bit, progress: Progress, latest: Latest
) -> Logic:
    """Keeps the latest result. Each replaces the one before, so a host reads only those it wants.

    The gap is found only when the host reads it, so it slows no sample.

    sent: a sample enters the queue
    """
    bits, result, last_unit = machine.result_format.bits, core.result, machine.units - 1
    sum_words = [half for half in (latest.sum, latest.sum_high) if not half.is_fixed]
    gap_words = [half for half in (latest.gap, latest.gap_high) if not half.is_fixed]
    # A frame's answer takes too long to hold the bus for, so the host polls for it.
    is_polled = machine.frames is not None
    outstanding = only_if(not is_polled, word(OUTSTANDING_BITS, "samples that have no result yet"))
    taken, has_result = bit(), bit("a result has come since reset, so the RAM holds its sums")
    search, gap, unit = Search(machine), word(bits), like(latest.sum_unit, "the unit to read")
    total, shown = word(bits), signed(WORD_BITS * len(sum_words))

    @always_comb
    def watch() -> None:
        taken.next = result.valid and result.ready
        progress.pending.next = outstanding != 0
        if is_polled:
            latest.no_answer.next = not has_result
        else:
            latest.no_answer.next = outstanding != 0 or progress.incomplete
        search.wanted.next = progress.gap_wanted and has_result and outstanding == 0
        progress.gap_found.next = search.found or not has_result

    @always_comb
    def show() -> None:
        if search.wanted:
            unit.next = search.unit
        else:
            unit.next = latest.sum_unit if latest.sum_unit < last_unit else last_unit
        search.total.next = total.signed()
        shown.next = total.signed() if has_result else 0

    @always_seq(core.clk.posedge, core.rst)
    def keep() -> None:
        if sent != taken:
            outstanding.next = wrapped(outstanding + (-1 if taken else 1))
        if taken:
            latest.answer.next = result.class_
            latest.updated.next = result.updated
            latest.frame_count.next = latest.frame_count + 1
            has_result.next = True

    return (
        watch,
        show,
        keep,
        sum_memory(machine, core, unit, total),
        gap_finder(machine, core, search, latest.answer, gap),
        unpack(shown, sum_words, WORD_BITS),
        split(gap, gap_words),
    )
