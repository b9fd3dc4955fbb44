"""An AXI4-Lite subordinate that does one register access at a time."""

from myhdl import always, always_comb, always_seq

from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.registers import ADDRESS_BITS, WORD_BITS
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bundle, Logic, bit, like, only_if, output, word
from mark1_hdl.ports import Clocked

OKAY = 0


class Lite(Bundle):
    def __init__(self) -> None:
        self.awvalid = bit("a write address is valid")
        self.awready = output(bit("the core can take a write address"))
        self.awaddr = word(ADDRESS_BITS, "the register's offset, in bytes")
        self.awprot = word(3, "ignored")
        self.wvalid = bit("write data is valid")
        self.wready = output(bit("the core can take write data"))
        self.wdata = word(WORD_BITS, "the value to write")
        self.wstrb = word(WORD_BITS // 8, "the bytes to write")
        self.bvalid = output(bit("a write response is valid"))
        self.bready = bit("the manager can take the response")
        self.bresp = output(word(2, "always OKAY; a refused write sets an event"))
        self.arvalid = bit("a read address is valid")
        self.arready = output(bit("the core can take a read address"))
        self.araddr = word(ADDRESS_BITS, "the register's offset, in bytes")
        self.arprot = word(3, "ignored")
        self.rvalid = output(bit("read data is valid"))
        self.rready = bit("the manager can take the read data")
        self.rdata = output(word(WORD_BITS, "the register's value"))
        self.rresp = output(word(2, "always OKAY; an offset with no register reads as 0"))


@module
def axi_lite(io: Clocked, lite: Lite, access: RegisterAccess, posted_pair: int = 0) -> Logic:
    """An AXI4-Lite subordinate that does one register access at a time.

    Each of AW, W and AR has a register of its own, so they may come in any order. A write goes
    first. It leaves AW empty for a clock, so a read never starves. The response is always OKAY,
    since an error can take a processor down.

    have_address: a write's address is held
    have_data: a write's data is held
    have_read: a read's address is held
    working: an access to the registers is under way
    """
    is_posted = only_if(posted_pair > 0, bit("the write is answered as it begins"))
    write_index, read_index = like(access.index, ""), like(access.index, "")
    have_address, have_data, have_read, working = (bit() for _ in range(4))
    can_write, can_read, write_done, read_done = (bit() for _ in range(4))

    @always_comb
    def steer() -> None:
        lite.awready.next = not have_address
        lite.wready.next = not have_data
        lite.arready.next = not have_read
        lite.bresp.next = OKAY
        lite.rresp.next = OKAY
        lite.rdata.next = access.rdata
        is_posted.next = write_index >> 1 == posted_pair
        can_write.next = have_address and have_data and not lite.bvalid
        can_read.next = have_read and not lite.rvalid
        write_done.next = access.done and access.write
        read_done.next = access.done and not access.write

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        have_address.next = not write_done and (have_address or lite.awvalid)
        have_data.next = not write_done and (have_data or lite.wvalid)
        have_read.next = not read_done and (have_read or lite.arvalid)
        lite.bvalid.next = (
            (is_posted and can_write and not working)
            or (write_done and not is_posted)
            or (lite.bvalid and not lite.bready)
        )
        lite.rvalid.next = read_done or (lite.rvalid and not lite.rready)
        access.start.next = not working and (can_write or can_read)
        working.next = not access.done and (working or can_write or can_read)

    @always(io.clk.posedge)
    def carry() -> None:
        if not have_address:
            write_index.next = lite.awaddr >> 2
        if not have_data:
            access.wdata.next = lite.wdata
            access.strobes.next = lite.wstrb
        if not have_read:
            read_index.next = lite.araddr >> 2
        if not working:
            access.write.next = can_write
            access.index.next = write_index if can_write else read_index

    return steer, sequence, carry
