"""Bytes on a serial line: 8 data bits, lowest first, no parity and 1 stop bit."""

from myhdl import always_comb, always_seq, concat

from mark1_hdl.buses.uart.ports import Bytes, UartPorts
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic, bit, like, word


@module
def line_receiver(io: UartPorts, line: Bytes) -> Logic:
    """Receives bytes, 8N1. Each is offered for one clock, in the middle of its stop bit. Noise is
    left for the frame's CRC to find.

    metastable: rx after the first flip-flop of the synchroniser
    rx_synced: rx after the second
    timer: clocks until the middle of the next bit
    """
    metastable, rx_synced = bit(reset=True), bit(reset=True)
    bits_left, timer = word(4), word(len(io.bit_clocks) + 1)

    @always_seq(io.clk.posedge, io.rst)
    def receive() -> None:
        metastable.next = io.rx
        rx_synced.next = metastable
        line.valid.next = False
        if bits_left == 0:
            if not rx_synced:
                bits_left.next = 9
                timer.next = io.bit_clocks + (io.bit_clocks >> 1)
        elif timer != 1:
            timer.next = timer - 1
        else:
            bits_left.next = bits_left - 1
            timer.next = io.bit_clocks
            if bits_left == 1:
                line.valid.next = True
            else:
                line.data.next = concat(rx_synced, line.data[8:1])

    return receive, probes(
        metastable=metastable, rx_synced=rx_synced, bits_left=bits_left, timer=timer
    )


@module
def line_transmitter(io: UartPorts, line: Bytes) -> Logic:
    """Sends bytes, 8N1."""
    bits_left, timer = word(4), like(io.bit_clocks, "")
    inverted_bits = word(9, "the bits to send, inverted, so that the line is idle at power-up")

    @always_comb
    def show() -> None:
        io.tx.next = not inverted_bits[0]
        line.ready.next = bits_left == 0

    @always_seq(io.clk.posedge, io.rst)
    def transmit() -> None:
        if line.ready:
            if line.valid:
                inverted_bits.next = concat(line.data, False) ^ 0x1FF
                bits_left.next = 10
                timer.next = io.bit_clocks
        elif timer != 1:
            timer.next = timer - 1
        else:
            inverted_bits.next = inverted_bits >> 1
            bits_left.next = bits_left - 1
            timer.next = io.bit_clocks

    return show, transmit, probes(inverted_bits=inverted_bits, bits_left=bits_left, timer=timer)
