"""Between the bytes on the line and the contents of frames."""

from myhdl import Signal, always, always_comb, always_seq, enum

from mark1_hdl.buses.uart.ports import Bytes, Frame, Reply, UartPorts
from mark1_hdl.buses.uart.protocol import CHECK_BYTES, END, ESCAPE, ESCAPED_END, ESCAPED_ESCAPE
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Logic, Word, below, bit, like, word

POLYNOMIAL, ALL_ONES = 0xEDB88320, 0xFFFFFFFF
RESIDUE = 0xDEBB20E3
"""What is left after any content that is followed by its own CRC."""

Part = enum("CONTENT", "CHECK", "CLOSE")


@module
def crc32(clk: Bit, clear: Bit, take: Bit, data: Word, crc: Word) -> Logic:
    """The CRC-32 of Ethernet and zlib, one byte in each clock.

    clear: 1: start again
    take: 1: add this byte
    data: the byte
    crc: the CRC so far, before its final inversion
    """
    remainders = [like(crc) for _ in range(9)]
    before, after = remainders[:-1], remainders[1:]
    first = remainders[0]

    @always_comb
    def add() -> None:
        first.next = crc ^ data

    @always_comb
    def divide() -> None:
        for i in range(8):
            after[i].next = (before[i] >> 1) ^ POLYNOMIAL if before[i][0] else before[i] >> 1

    @always(clk.posedge)
    def store() -> None:
        if clear:
            crc.next = ALL_ONES
        elif take:
            crc.next = after[7]

    return add, divide, store


@module
def deframer(io: UartPorts, line: Bytes, frame: Frame) -> Logic:
    """Finds the frames in the bytes from the line: it undoes SLIP's escapes and checks the CRC."""
    escaped, clear, crc = bit(), bit(), word(32)

    @always_seq(io.clk.posedge, io.rst)
    def unescape() -> None:
        frame.valid.next = line.valid and line.data != END and line.data != ESCAPE
        frame.ended.next = line.valid and line.data == END
        if line.valid:
            escaped.next = line.data == ESCAPE
            if escaped and line.data == ESCAPED_END:
                frame.data.next = END
            elif escaped and line.data == ESCAPED_ESCAPE:
                frame.data.next = ESCAPE
            else:
                frame.data.next = line.data

    @always_comb
    def check() -> None:
        clear.next = io.rst or frame.ended
        frame.intact.next = crc == RESIDUE

    checksum = crc32(io.clk, clear, frame.valid, frame.data, crc)
    return unescape, check, checksum, probes(escaped=escaped, crc=crc)


@module
def framer(io: UartPorts, reply: Reply, line: Bytes) -> Logic:
    """Makes a frame of each reply: its bytes, then their CRC, then END, with SLIP's escapes."""
    part, place, last_place = Signal(Part.CONTENT), below(CHECK_BYTES), CHECK_BYTES - 1
    plain, crc, clear = word(8, "the next byte, before any escape"), word(32), bit()
    needs_escape, escaped, sent = bit(), bit("its ESCAPE has been sent"), bit("all of it is sent")
    crc_left = word(32, "the CRC's bytes that are still to be sent")

    @always_comb
    def shift() -> None:
        crc_left.next = crc >> (place << 3)

    @always_comb
    def choose() -> None:
        plain.next = reply.data if part == Part.CONTENT else wrapped(crc_left) ^ 0xFF
        line.valid.next = reply.valid or part != Part.CONTENT
        clear.next = io.rst or part == Part.CLOSE

    @always_comb
    def inspect() -> None:
        needs_escape.next = part != Part.CLOSE and (plain == END or plain == ESCAPE)  # noqa: SIM109

    @always_comb
    def escape() -> None:
        sent.next = line.valid and line.ready and needs_escape == escaped
        if part == Part.CLOSE:
            line.data.next = END
        elif escaped:
            line.data.next = ESCAPED_END if plain == END else ESCAPED_ESCAPE
        else:
            line.data.next = ESCAPE if needs_escape else plain

    @always_comb
    def take() -> None:
        reply.taken.next = sent and part == Part.CONTENT

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        if line.valid and line.ready:
            escaped.next = not sent
        if sent:
            if part == Part.CONTENT:
                if reply.last:
                    part.next = Part.CHECK
            elif part == Part.CHECK:
                place.next = place + 1
                if place == last_place:
                    part.next = Part.CLOSE
            else:
                part.next = Part.CONTENT

    checksum = crc32(io.clk, clear, reply.taken, plain, crc)
    published = probes(state=part, states=Part, place=place, escaped=escaped, crc=crc)
    return shift, choose, inspect, escape, take, sequence, checksum, published
