"""Finds a feature's weight: its row is feature // lanes, and its lane is feature % lanes.

Where a feature chooses among several weights, the low bits of the index say which.
"""

from myhdl import always, always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Logic, Word, bit, index_bits, word
from mark1_hdl.parts.wiring import fields, pack, wire


def locator_clocks(machine: Machine) -> int:
    """How long the index must stand still. A power of two divides by wiring alone."""
    if machine.beats == 1 or machine.lane_count.bit_count() == 1:
        return 0
    return index_bits(machine.beats)


@block
def trial_subtraction(clk: Bit, value: Word, amount: int, fits: Bit, rest: Word) -> Logic:
    @always(clk.posedge)
    def subtract() -> None:
        """Long division of the index by the lanes, one bit of the row in each clock."""
        fits.next = value >= amount
        rest.next = wrapped(value - amount if value >= amount else value)

    return subtract


@block
def locator(clk: Bit, machine: Machine, index: Word, row: Word, lane: Word) -> Logic:
    low_bits = (machine.inputs // machine.features - 1).bit_length()
    if not low_bits:
        return lane_divider(clk, machine, index, row, lane)
    feature = word(len(index) - low_bits)
    return (
        fields(index, [feature], [(low_bits, len(index))]),
        lane_divider(clk, machine, feature, row, lane),
    )


@block
def lane_divider(clk: Bit, machine: Machine, index: Word, row: Word, lane: Word) -> Logic:
    lanes = machine.lane_count
    if clocks := locator_clocks(machine):
        digits = [bit() for _ in range(clocks)]
        remainders = [*(word(index_bits(lanes << i)) for i in range(clocks)), index]
        stages = [
            trial_subtraction(clk, remainders[i + 1], lanes << i, digits[i], remainders[i])
            for i in reversed(range(clocks))
        ]
        return stages, pack(digits, row), wire(remainders[0], lane), probes(remainders=remainders)

    lane_bits, has_rows = (lanes - 1).bit_length(), machine.beats > 1

    @always_comb
    def split() -> None:
        row.next = wrapped(index >> lane_bits) if has_rows else 0
        lane.next = wrapped(index) if lane_bits else 0

    return split
