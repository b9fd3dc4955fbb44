"""Bytes on a serial line: 8 data bits, lowest first, no parity and 1 stop bit."""

from myhdl import always_comb, always_seq, block, concat

from mark1_hdl.parts.signals import Bundle, Logic, bit, like, word


@block
def line_receiver(io: Bundle, byte: Bundle) -> Logic:
    """Pulses `byte.valid` in the middle of the stop bit. The checksum finds what noise does."""
    unsettled, level = bit(True), bit(True)
    left, timer = word(4), word(len(io.bit_clocks) + 1)

    @always_seq(io.clk.posedge, io.rst)
    def receive() -> None:
        unsettled.next = io.rx
        level.next = unsettled
        byte.valid.next = False
        if left == 0:
            if not level:
                left.next = 9
                timer.next = io.bit_clocks + (io.bit_clocks >> 1)
        elif timer != 1:
            timer.next = timer - 1
        else:
            left.next = left - 1
            timer.next = io.bit_clocks
            if left == 1:
                byte.valid.next = True
            else:
                byte.data.next = concat(level, byte.data[8:1])

    return receive


@block
def line_transmitter(io: Bundle, byte: Bundle) -> Logic:
    left, timer = word(4), like(io.bit_clocks)
    spaces = word(9)  # inverted, so that the line is idle in an FPGA that has just woken up

    @always_comb
    def show() -> None:
        io.tx.next = not spaces[0]
        byte.ready.next = left == 0

    @always_seq(io.clk.posedge, io.rst)
    def transmit() -> None:
        if byte.ready:
            if byte.valid:
                spaces.next = concat(byte.data, False) ^ 0x1FF
                left.next = 10
                timer.next = io.bit_clocks
        elif timer != 1:
            timer.next = timer - 1
        else:
            spaces.next = spaces >> 1
            left.next = left - 1
            timer.next = io.bit_clocks

    return show, transmit
