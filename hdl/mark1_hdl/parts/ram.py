"""Memories with a registered read port, as block RAMs and LUT RAMs have."""

from typing import Literal

from myhdl import always, block

from mark1_hdl.parts.module import is_converting, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Logic, Sig, Word, like

RomStyle = Literal["block", "logic"] | None
"""What a ROM is to be built from. None leaves that to synthesis."""


class Array(list[Sig]):
    """Words that a signal can index. The Verilog declares them with these attributes."""

    def __init__(self, model: Sig, depth: int, attributes: str = "") -> None:
        # Only a simulation needs a signal for every word.
        super().__init__([like(model)] * depth if is_converting() else map(like, [model] * depth))
        self.attributes = attributes


@block
def ram(
    clk: Bit,
    depth: int,
    *,
    write: Bit,
    write_address: Word,
    write_data: Sig,
    read: Bit,
    read_address: Word,
    read_data: Sig,
    in_block_ram: bool = False,
) -> Logic:
    """What is read from an address in the clock that writes it is undefined.

    Saying so spares the bypass logic that synthesis would add. The kind of RAM is left to
    synthesis unless `in_block_ram`.
    """
    attributes = 'no_rw_check, ram_style = "block"' if in_block_ram else "no_rw_check"
    memory = Array(read_data, depth, attributes)

    @always(clk.posedge)
    def access() -> None:
        if write:
            memory[wrapped(write_address)].next = write_data
        if read:
            read_data.next = memory[read_address]

    return (
        access,
        probes(memory=memory, write=write, write_address=write_address, write_data=write_data),
        probes(read=read, read_address=read_address, read_data=read_data),
    )


@block
def rom(
    clk: Bit,
    contents: tuple[int, ...],
    read: Bit,
    address: Word,
    data: Sig,
    style: RomStyle = None,
) -> Logic:
    """A case statement, which needs no `initial` block and which synthesis still maps to RAM."""
    data.rom_style = style

    @always(clk.posedge)
    def look_up() -> None:
        if read:
            data.next = contents[address]

    return look_up
