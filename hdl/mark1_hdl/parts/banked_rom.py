"""A ROM of signed numbers that takes few block RAMs.

Synthesis rounds a ROM's depth up to a power of two, and stores every copy of a sign bit. So this
one is cut into banks that are nearly full, each only as wide as its own numbers.
"""

from statistics import mode

from myhdl import always, always_comb, block

from mark1_golden import Format
from mark1_hdl.families.block_rams import Memory
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.signals import Bit, Logic, Signed, Word, bit, index_bits, like, signed, word
from mark1_hdl.parts.wiring import fields, wire

SMALLEST_BANK = 256
"""Rows. A block RAM has no shallower shape."""


def rom_banks(contents: tuple[int, ...]) -> list[Memory]:
    """The ROMs that `banked_rom` makes, from the lowest."""
    half = 1 << index_bits(len(contents)) - 1
    is_cut = half >= SMALLEST_BANK and len(contents) <= half + half // 2
    lowest = contents[:half] if is_cut else contents
    bits = Format.holding(min(lowest), max(lowest), signed=True).bits
    bank = Memory(len(lowest), bits, is_rom=True, contents=lambda: [lowest])
    return [bank, *rom_banks(contents[half:])] if is_cut else [bank]


@block
def banked_rom(
    clk: Bit, contents: tuple[int, ...], read: Bit, address: Word, data: Signed
) -> Logic:
    """It has the ports and the timing of `rom`."""
    (depth, bits, *_), *others = rom_banks(contents)
    lower = signed(bits, "from the lowest bank")
    if not others:
        # The last bank also sees the addresses of the others, which may lie past its end. The
        # commonest value is the default of the Verilog's `case`, so these rows cost nothing.
        padding = (mode(contents),) * (address.max - depth)
        return rom(clk, contents + padding, read, address, lower), wire(lower, data)
    bank_bit = index_bits(depth)
    row, upper_row = word(bank_bit), word(index_bits(len(contents) - depth))
    upper, in_upper = like(data, "from the other banks"), bit("1: one of those was read")

    @always(clk.posedge)
    def note_bank() -> None:
        if read:
            in_upper.next = address[bank_bit]

    @always_comb
    def choose() -> None:
        data.next = upper if in_upper else lower

    return (
        fields(address, [row, upper_row], [(0, len(row)), (0, len(upper_row))]),
        rom(clk, contents[:depth], read, row, lower),
        banked_rom(clk, contents[depth:], read, upper_row, upper),
        note_bank,
        choose,
    )
