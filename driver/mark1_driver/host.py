"""The host's side of the serial protocol, the same for a simulated line and a real one."""

import zlib
from typing import Protocol

from mark1_driver.errors import BusError, RefusedError
from mark1_hdl.buses.uart import protocol

END, ESCAPE = bytes([protocol.END]), bytes([protocol.ESCAPE])
FOR_END = ESCAPE + bytes([protocol.ESCAPED_END])
FOR_ESCAPE = ESCAPE + bytes([protocol.ESCAPED_ESCAPE])

ATTEMPTS = 8
MOST_NOISE = 1 << 13
"""Give up on a reply after this many bytes, which is several times the longest reply."""


class Line(Protocol):
    async def send(self, data: bytes) -> None: ...

    async def receive(self) -> bytes:
        """Some bytes, or none if the line has been quiet for too long."""

    async def pause(self, clocks: int) -> None: ...

    def now(self) -> int:
        """The time, in the core's clocks."""


def with_crc(content: bytes) -> bytes:
    return content + zlib.crc32(content).to_bytes(protocol.CHECK_BYTES, "little")


def numbered(number: int, content: bytes) -> bytes:
    """A request or a reply, between its number and its CRC."""
    return with_crc(bytes([number % 256]) + content)


def write_request(offset: int, value: int) -> bytes:
    return bytes([protocol.WRITE, offset]) + value.to_bytes(protocol.WORD_BYTES, "little")


def framed(data: bytes) -> bytes:
    return data.replace(ESCAPE, FOR_ESCAPE).replace(END, FOR_END) + END


class Deframer:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The content of each intact frame that `data` completes."""
        *frames, self._unfinished = (self._unfinished + data).split(END)
        plain = [frame.replace(FOR_END, END).replace(FOR_ESCAPE, ESCAPE) for frame in frames]
        contents = [frame[: -protocol.CHECK_BYTES] for frame in plain]
        return [c for c, frame in zip(contents, plain, strict=True) if c and with_crc(c) == frame]


class Host:
    """Sends one request at a time, and repeats it with the same number until the reply comes.

    Its first request must be a read, which the board carries out whatever number it last saw.
    """

    def __init__(self, line: Line, attempts: int = ATTEMPTS) -> None:
        self.line, self._attempts = line, attempts
        self.retries = self._number = 0
        self._needs_flush = True
        """The board may hold part of a frame, which an END of its own will flush."""

    async def read(self, offset: int) -> int:
        body = await self.ask(bytes([protocol.READ, offset]), protocol.WORD_BYTES)
        return int.from_bytes(body, "little")

    async def write(self, offset: int, value: int) -> None:
        await self.ask(write_request(offset, value), 0)

    def next_request(self, request: bytes) -> bytes:
        """The request with the number and the CRC that `ask` would give it."""
        return numbered(self._number + 1, request)

    async def ask(self, request: bytes, body_bytes: int) -> bytes:
        data = self.next_request(request)
        self._number, noise = data[0], 0
        for _ in range(self._attempts):
            await self.line.send(END + framed(data) if self._needs_flush else framed(data))
            deframer, limit = Deframer(), noise + MOST_NOISE
            while noise < limit and (received := await self.line.receive()):
                noise += len(received)
                for reply in deframer.feed(received):
                    if reply[0] == data[0] and len(reply) == protocol.REPLY_HEAD + body_bytes:
                        self._needs_flush = False
                        if reply[1] != protocol.OK:
                            what = request[:2].hex(" ")
                            raise RefusedError(f"the board refused the request {what}")
                        return reply[protocol.REPLY_HEAD :]
            self._needs_flush, self.retries = True, self.retries + 1
        if noise:
            raise BusError(f"the board sent {noise:,} bytes, and no intact reply among them")
        raise BusError("the board does not answer")
