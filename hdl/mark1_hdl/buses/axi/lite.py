"""An AXI4-Lite subordinate that does one register access at a time."""

from myhdl import always, always_comb, always_seq, block

from mark1_hdl.buses.registers import ADDRESS_BITS
from mark1_hdl.parts.signals import Bundle, Logic, bit, like

OKAY, SLVERR = 0, 2


@block
def axi_lite(io: Bundle, access: Bundle) -> Logic:
    """Each of AW, W and AR has a register of its own, so they may come in any order.

    A write goes first. It leaves AW empty for a clock, so a read never starves.
    """
    write_index, read_index = like(access.index), like(access.index)
    have_address, have_data, have_read, working, can_write, can_read = (bit() for _ in range(6))

    @always_comb
    def steer() -> None:
        io.s_axil_awready.next = not have_address
        io.s_axil_wready.next = not have_data
        io.s_axil_arready.next = not have_read
        can_write.next = have_address and have_data and not io.s_axil_bvalid
        can_read.next = have_read and not io.s_axil_rvalid

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        wrote = access.done and access.write
        read = access.done and not access.write
        have_address.next = not wrote and (have_address or io.s_axil_awvalid)
        have_data.next = not wrote and (have_data or io.s_axil_wvalid)
        have_read.next = not read and (have_read or io.s_axil_arvalid)
        io.s_axil_bvalid.next = wrote or (io.s_axil_bvalid and not io.s_axil_bready)
        io.s_axil_rvalid.next = read or (io.s_axil_rvalid and not io.s_axil_rready)
        access.start.next = not working and (can_write or can_read)
        working.next = not access.done and (working or can_write or can_read)

    @always(io.clk.posedge)
    def carry() -> None:
        if not have_address:
            write_index.next = io.s_axil_awaddr[ADDRESS_BITS:2]
        if not have_data:
            access.wdata.next = io.s_axil_wdata
            access.strobes.next = io.s_axil_wstrb
        if not have_read:
            read_index.next = io.s_axil_araddr[ADDRESS_BITS:2]
        if not working:
            access.write.next = can_write
            access.index.next = write_index if can_write else read_index
        if access.done and access.write:
            io.s_axil_bresp.next = SLVERR if access.refused else OKAY
        if access.done and not access.write:
            io.s_axil_rresp.next = SLVERR if access.refused else OKAY
            io.s_axil_rdata.next = access.rdata

    return steer, sequence, carry
