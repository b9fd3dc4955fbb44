"""A memory with one write port and one registered read port, as block and LUT RAMs have."""

from myhdl import always, block

from mark1_hdl.parts.signals import Logic, Sig, like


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
) -> Logic:
    """No user relies on what is read from an address in the clock that writes it."""
    cells = [like(read_data) for _ in range(depth)]

    @always(clk.posedge)
    def access() -> None:
        if write:
            cells[write_address].next = write_data
        if read:
            read_data.next = cells[read_address]

    return access


@block
def rom(clk: Sig, contents: tuple[int, ...], read: Sig, address: Sig, data: Sig) -> Logic:
    @always(clk.posedge)
    def look_up() -> None:
        if read:
            data.next = contents[address]

    return look_up
