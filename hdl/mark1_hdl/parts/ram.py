"""A memory with one write port and one registered read port, as block and LUT RAMs have."""

from collections.abc import Iterable

from myhdl import Signal, always, block, modbv

from mark1_hdl.parts.signals import Logic, Sig, like


class Memory(list[Sig]):
    """Words whose Verilog declaration carries attributes for synthesis."""

    def __init__(self, words: Iterable[Sig], attributes: str) -> None:
        super().__init__(words)
        self.attributes = attributes


@block
def ram(
    clk: Sig,
    depth: int,
    write: Sig,
    write_address: Sig,
    write_data: Sig,
    read: Sig,
    read_address: Sig,
    read_data: Sig,
    in_block_ram: bool = False,
) -> Logic:
    """What is read from an address in the clock that writes it is undefined.

    Saying so spares the bypass logic that synthesis would add. The kind of RAM is left to
    synthesis unless `in_block_ram`.
    """
    attributes = "no_rw_check" + ', ram_style = "block"' * in_block_ram
    cells = Memory((like(read_data) for _ in range(depth)), attributes)

    @always(clk.posedge)
    def access() -> None:
        if write:
            cells[write_address].next = write_data
        if read:
            read_data.next = cells[read_address]

    return access


@block
def rom(clk: Sig, contents: tuple[int, ...], read: Sig, address: Sig, data: Sig) -> Logic:
    """An array and not a case statement, which Icarus would search from the top every clock."""
    cells = [Signal(modbv(value, data.min, data.max)) for value in contents]

    @always(clk.posedge)
    def look_up() -> None:
        if read:
            data.next = cells[address]

    return look_up
