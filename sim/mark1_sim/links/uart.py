"""The link through the serial protocol, over any line."""

import random

from mark1_driver.host import Host, framed
from mark1_driver.transactions import gap_reads
from mark1_golden import Machine
from mark1_hdl.buses.layout import NO_FRAME, join, unpack_result
from mark1_hdl.buses.registers import WORD_BITS
from mark1_hdl.buses.uart.protocol import SAMPLE, reply_bodies
from mark1_sim.bench.script import Script
from mark1_sim.links.bus import EVERY_BYTE, BusLink

GAP_EVERY = 8
"""Reading a gap takes as long as a sample does, so only one in this many is read."""


class UartLink(BusLink):
    def __init__(self, host: Host, machine: Machine, seed: int) -> None:
        super().__init__(machine)
        self.host, self._random = host, random.Random(seed)

    def now(self) -> int:
        return self.host.line.now()

    async def pause(self, clocks: int) -> None:
        await self.host.line.pause(clocks)

    async def read_word(self, offset: int) -> int:
        return await self.host.read(offset)

    async def write_word(self, offset: int, value: int, strobes: int = EVERY_BYTE) -> None:
        await self.host.write(offset, value)

    async def send(self, script: Script) -> None:
        host, reply_size = self.host, reply_bodies(self.machine)[SAMPLE]
        due = script.sent(self.machine).due
        for number, request in enumerate(script.packed(self.machine)):
            if script.corrupted:
                await host.line.send(framed(self._corrupt(host.next_request(request))))
            result = unpack_result(self.machine, await host.ask(request, reply_size))
            if not due[number] and result.updated == NO_FRAME:
                continue
            words = [] if number % GAP_EVERY else await self.carry_out(gap_reads(self.machine))
            self.take_result(result._replace(gap=join(words, WORD_BITS)), has_gap=bool(words))

    async def drain(self) -> None:
        """Each result came as the reply to its sample."""

    def _corrupt(self, data: bytes) -> bytes:
        """Lose one byte, change it, or double it."""
        at = self._random.randrange(len(data))
        byte = data[at]
        other = self._random.choice([[], [byte ^ 1 << self._random.randrange(8)], [byte, byte]])
        return data[:at] + bytes(other) + data[at + 1 :]
