"""How sure an answer is: the gap between the best two sums, found by looking at one at a time.

Only a bus carries it. A stream from a parallel core cannot wait, and uses `fast/runner_up.py`.
"""

import copy

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_golden.machine import BUSES
from mark1_hdl.layers.stage import Stage
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.runner_up import distance_from_zero
from mark1_hdl.parts.select import select, select_clocks
from mark1_hdl.parts.signals import (
    Bundle,
    Logic,
    Word,
    below,
    bit,
    fixed,
    like,
    reset_line,
    signed,
)
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import Clocked, CorePorts, sends_results


class Search(Bundle):
    def __init__(self, machine: Machine) -> None:
        self.wanted = bit("asks for the gap; hold it, and the sums, until the gap is found")
        self.found = bit("the gap is ready, and stays until the next search")
        self.unit = below(machine.units, "the unit whose sum the search needs")
        self.total = signed(machine.result_format.bits, "that sum")


def _turn_clocks(machine: Machine) -> int:
    """To fetch a sum, to compare it and to keep it."""
    return max(1, select_clocks(machine.units)) + 2


def search_clocks(machine: Machine) -> int:
    return (machine.units + 1) * _turn_clocks(machine) if machine.units > 1 else 1


@block
def gap_finder(machine: Machine, io: Clocked, search: Search, answer: Word, gap: Word) -> Logic:
    return (among_sums if machine.units > 1 else of_one_sum)(machine, io, search, answer, gap)


@block
def of_one_sum(machine: Machine, io: Clocked, search: Search, answer: Word, gap: Word) -> Logic:
    magnitude = like(gap, "")

    @always_seq(io.clk.posedge, io.rst)
    def keep() -> None:
        search.found.next = search.wanted
        if search.wanted:
            gap.next = magnitude

    return distance_from_zero(search.total, magnitude), keep


@module
def among_sums(machine: Machine, io: Clocked, search: Search, answer: Word, gap: Word) -> Logic:
    """Finds the gap with one subtractor and one register. Each unit has a turn, in which its sum
    may become the runner-up. In a last turn, the runner-up is taken from the answer's sum.

    answer: the unit with the largest sum
    gap: the runner-up so far, and at last the gap
    """
    bits, clocks, turns = len(gap), _turn_clocks(machine), machine.units + 1
    lowest, lead = 1 << bits - 1, signed(bits + 1, "the sum less the runner-up so far")
    turn, tick = below(turns), below(clocks, "the clock's number in its turn")
    searching, turn_ends, is_last, is_ahead, idle = bit(), bit(), bit(), bit(), reset_line()

    @always_comb
    def steer() -> None:
        searching.next = search.wanted and not search.found
        idle.next = io.rst or not search.wanted
        search.unit.next = answer if is_last else wrapped(turn)
        lead.next = search.total - gap.signed()

    @always_seq(io.clk.posedge, io.rst)
    def keep() -> None:
        is_ahead.next = lead >= 0 and turn != answer
        search.found.next = search.wanted and (search.found or (turn_ends and is_last))
        if searching and turn == 0 and tick == 0:
            gap.next = lowest
        elif turn_ends and (is_ahead or is_last):
            gap.next = wrapped(lead if is_last else search.total)

    return (
        steer,
        keep,
        counter(io.clk, idle, searching, clocks, tick, turn_ends),
        counter(io.clk, idle, turn_ends, turns, turn, is_last),
    )


@module
def result_gap(machine: Machine, io: CorePorts, core: CorePorts) -> Logic:
    """Leaves each result waiting in the core until its gap is found."""
    search, bits = Search(machine), machine.result_format.bits
    totals = [signed(bits) for _ in range(machine.units)]

    @always_comb
    def hold_back() -> None:
        io.result.valid.next = search.found
        core.result.ready.next = search.found and io.result.ready
        search.wanted.next = core.result.valid and not (search.found and io.result.ready)

    return (
        hold_back,
        unpack(io.result.sums, totals, bits, signed=True),
        select(io.clk, fixed(bit(), 1), search.unit, totals, search.total),
        gap_finder(machine, io, search, io.result.class_, io.result.gap),
    )


def _is_needed(machine: Machine) -> bool:
    return sends_results(machine) and (machine.serial or BUSES[machine.bus] != "streams")


def _inner_ports(machine: Machine, io: CorePorts) -> CorePorts:
    core = copy.copy(io)
    result = core.result = copy.copy(io.result)
    result.valid, result.ready, result.gap = (
        like(result.valid),
        like(result.ready),
        fixed(result.gap),
    )
    return core


RESULT_GAP = Stage("answering", _is_needed, _inner_ports, result_gap, latency=search_clocks)
