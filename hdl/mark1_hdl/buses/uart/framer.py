"""Between the bytes on the line and the contents of frames."""

from myhdl import Signal, always, always_comb, always_seq, block, enum, modbv

from mark1_hdl.buses.uart.protocol import CHECK_BYTES, END, ESCAPE, ESCAPED_END, ESCAPED_ESCAPE
from mark1_hdl.parts.signals import Bundle, Logic, Sig, below, bit, word

POLYNOMIAL, ALL_ONES = 0xEDB88320, 0xFFFFFFFF
RESIDUE = 0xDEBB20E3
"""What is left after any content that is followed by its own CRC."""

Part = enum("CONTENT", "CHECK", "CLOSE")


@block
def crc32(clk: Sig, clear: Sig, take: Sig, data: Sig, crc: Sig) -> Logic:
    """The CRC of Ethernet and zlib, before its final inversion."""

    @always(clk.posedge)
    def divide() -> None:
        rest = modbv(0)[32:]
        if clear:
            crc.next = ALL_ONES
        elif take:
            rest[:] = crc ^ data
            for _ in range(8):
                rest[:] = (rest >> 1) ^ POLYNOMIAL if rest[0] else rest >> 1
            crc.next = rest

    return divide


@block
def deframer(io: Bundle, byte: Bundle, frame: Bundle) -> Logic:
    """Pulses `frame.valid` for each byte, the CRC's too, and then `frame.ended`, with `intact`."""
    escaped, clear, crc = bit(), bit(), word(32)

    @always_seq(io.clk.posedge, io.rst)
    def unescape() -> None:
        frame.valid.next = byte.valid and byte.data != END and byte.data != ESCAPE
        frame.ended.next = byte.valid and byte.data == END
        if byte.valid:
            escaped.next = byte.data == ESCAPE
            if escaped and byte.data == ESCAPED_END:
                frame.data.next = END
            elif escaped and byte.data == ESCAPED_ESCAPE:
                frame.data.next = ESCAPE
            else:
                frame.data.next = byte.data

    @always_comb
    def check() -> None:
        clear.next = io.rst or frame.ended
        frame.intact.next = crc == RESIDUE

    return unescape, check, crc32(io.clk, clear, frame.valid, frame.data, crc)


@block
def framer(io: Bundle, content: Bundle, byte: Bundle) -> Logic:
    """Sends the `content` stream up to its `last` byte, then the CRC, then END."""
    part, place, last_place = Signal(Part.CONTENT), below(CHECK_BYTES), CHECK_BYTES - 1
    plain, crc, clear, escaped, special, sent = word(8), word(32), bit(), bit(), bit(), bit()

    @always_comb
    def choose() -> None:
        if part == Part.CONTENT:
            plain.next = content.data
        else:
            plain.next = (crc >> 8 * place & 0xFF) ^ 0xFF
        byte.valid.next = content.valid or part != Part.CONTENT
        clear.next = io.rst or part == Part.CLOSE

    @always_comb
    def inspect() -> None:
        special.next = part != Part.CLOSE and (plain == END or plain == ESCAPE)  # noqa: SIM109

    @always_comb
    def escape() -> None:
        sent.next = byte.valid and byte.ready and special == escaped
        if part == Part.CLOSE:
            byte.data.next = END
        elif escaped:
            byte.data.next = ESCAPED_END if plain == END else ESCAPED_ESCAPE
        else:
            byte.data.next = ESCAPE if special else plain

    @always_comb
    def take() -> None:
        content.taken.next = sent and part == Part.CONTENT

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        if byte.valid and byte.ready:
            escaped.next = not sent
        if sent:
            if part == Part.CONTENT:
                if content.last:
                    part.next = Part.CHECK
            elif part == Part.CHECK:
                place.next = place + 1
                if place == last_place:
                    part.next = Part.CLOSE
            else:
                part.next = Part.CONTENT

    return choose, inspect, escape, take, sequence, crc32(io.clk, clear, content.taken, plain, crc)
