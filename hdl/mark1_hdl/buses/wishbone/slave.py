"""A Wishbone B4 slave that does one register access at a time."""

from myhdl import always, always_comb, always_seq

from mark1_hdl.buses.register_file import INDEX_BITS, RegisterAccess
from mark1_hdl.buses.registers import WORD_BITS
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bundle, Logic, bit, output, word
from mark1_hdl.ports import Clocked


class Wishbone(Bundle):
    def __init__(self) -> None:
        self.cyc = bit("CYC_I: a bus cycle is under way")
        self.stb = bit("STB_I: the master requests a transfer")
        self.we = bit("WE_I: 1 to write, 0 to read")
        self.adr = word(INDEX_BITS, "ADR_I: the register's offset in words, or address bits 7:2")
        self.sel = word(WORD_BITS // 8, "SEL_I: the bytes to write")
        self.dat_w = word(WORD_BITS, "DAT_I: the value to write")
        self.dat_r = output(word(WORD_BITS, "DAT_O: the register's value"))
        self.ack = output(bit("ACK_O: ends the transfer; every transfer is acknowledged"))


@module
def wishbone(io: Clocked, wb: Wishbone, access: RegisterAccess, posted_pair: int) -> Logic:
    """A Wishbone B4 slave for classic cycles. It acknowledges a write of a sample at once.

    A transfer that the master abandons is still carried out, and is not acknowledged.

    working: an access to the registers is under way
    wanted: the master still waits for that access
    answered: the transfer on offer is over
    """
    offered, taking, is_posted, working, wanted, answered = (bit() for _ in range(6))

    @always_comb
    def steer() -> None:
        offered.next = wb.cyc and wb.stb
        taking.next = wb.cyc and wb.stb and not (working or answered)
        is_posted.next = wb.we and wb.adr >> 1 == posted_pair
        wb.ack.next = wb.cyc and wb.stb and answered
        wb.dat_r.next = access.rdata

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        access.start.next = taking
        working.next = taking or (working and not access.done)
        wanted.next = (taking and not is_posted) or (wanted and offered and not access.done)
        answered.next = (taking and is_posted) or (wanted and offered and access.done)

    @always(io.clk.posedge)
    def carry() -> None:
        if not working:
            access.write.next = wb.we
            access.index.next = wb.adr
            access.wdata.next = wb.dat_w
            access.strobes.next = wb.sel

    return steer, sequence, carry
