"""The base of the links on which samples and results go through registers."""

from abc import abstractmethod

from cocotb.triggers import RisingEdge

from mark1_driver.errors import BusError
from mark1_driver.transactions import Write, result_accesses, result_of, sample_writes
from mark1_sim.bench.script import Script, Stalls
from mark1_sim.links.bus import EVERY_BYTE
from mark1_sim.links.pins import PinLink


class MappedLink(PinLink):
    @abstractmethod
    def stall(self, stalls: Stalls) -> None: ...

    async def send(self, script: Script) -> None:
        self.stall(script.stalls)
        samples = map(sample_writes, script.packed(self.machine))
        for (start, *data), is_due in zip(samples, script.sent(self.machine).due, strict=True):
            polls = is_due and self.machine.frames
            answered = await self.read("frame_count") if polls else 0
            if script.corrupted:
                await self._write_damaged(start, data)
            has_flags = start.value >> 8
            if has_flags or script.corrupted or self._random.getrandbits(1):
                await self.write_word(*start)
            for write in data:
                await self.write_word(*write)
                if script.corrupted:  # An adapter from a wider bus adds writes with no strobes.
                    await self.write_word(*self._random.choice([start, write]), strobes=0)
            if not is_due:
                continue
            if polls:
                await self.wait_for_frame(answered)
            words = await self.carry_out(result_accesses(self.machine))
            if words[0] >> 31:
                raise BusError("RESULT has no answer to a whole sample")
            self.take_result(result_of(self.machine, words))

    async def drain(self) -> None:
        """Each result was read after its sample."""

    async def reset(self, last: Script) -> None:
        """With one more sample half written, or in flight."""
        await self.send(last)
        for _, *data in map(sample_writes, last.packed(self.machine)[:1]):
            await self.carry_out(data[: self._random.randint(1, len(data))])
        await RisingEdge(self._top.clk)
        await self._pulse_reset()

    async def _write_damaged(self, start: Write, data: list[Write]) -> None:
        """Cut short, or with one word that lacks a byte."""
        await self.write_word(*start)
        if data[1:] and self._random.getrandbits(1):
            data, narrow = data[: self._random.randrange(1, len(data))], None
        else:
            narrow = self._random.randrange(len(data))
        for number, write in enumerate(data):
            strobes = self._random.randrange(1, EVERY_BYTE) if number == narrow else EVERY_BYTE
            await self.write_word(*write, strobes)
        if not (self.machine.frames or await self.read("no_answer")):
            raise BusError("RESULT has an answer to a damaged sample")
