"""Finds an input's weight: its row is index // lanes, and its lane is index % lanes."""

from myhdl import always, always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.signals import Logic, Sig, bit, index_bits, word
from mark1_hdl.parts.wiring import pack, wire


def locator_clocks(machine: Machine) -> int:
    """How long the index must stand still. A power of two divides by wiring alone."""
    if machine.beats == 1 or machine.lane_count.bit_count() == 1:
        return 0
    return index_bits(machine.beats)


@block
def trial_subtraction(clk: Sig, value: Sig, amount: int, fits: Sig, rest: Sig) -> Logic:
    @always(clk.posedge)
    def subtract() -> None:
        fits.next = value >= amount
        rest.next = value - amount if value >= amount else value

    return subtract


@block
def locator(clk: Sig, machine: Machine, index: Sig, row: Sig, lane: Sig) -> Logic:
    lanes = machine.lane_count
    if clocks := locator_clocks(machine):
        # Long division, one bit of the quotient to a stage.
        digits = [bit() for _ in range(clocks)]
        rest = [*(word(index_bits(lanes << i)) for i in range(clocks)), index]
        stages = [
            trial_subtraction(clk, rest[i + 1], lanes << i, digits[i], rest[i])
            for i in range(clocks)
        ]
        return stages, pack(digits, row), wire(rest[0], lane)

    lane_bits = (lanes - 1).bit_length()
    lane_mask = (1 << lane_bits) - 1
    row_mask = (1 << (machine.beats - 1).bit_length()) - 1

    @always_comb
    def split() -> None:
        row.next = (index >> lane_bits) & row_mask
        lane.next = index & lane_mask

    return split
