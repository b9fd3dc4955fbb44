"""A core as its host sees it: the fields of its registers, its commands and its state."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

import numpy as np

from mark1_driver.errors import BusError
from mark1_driver.transactions import Read, Write, field_writes
from mark1_golden import Format, Machine, Raw
from mark1_golden.state import Address, addresses_of
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.layout import split
from mark1_hdl.buses.registers import WORD_BITS, Command
from mark1_hdl.buses.timing import latency

Progress = Callable[[int], object]
"""Is called with 1 for each word that has been read or loaded."""


class Core(ABC):
    HUNG = "the core stays busy. If it is in a training run, wait for the end of that"

    poll_clocks, most_busy_clocks = 1 << 14, 1 << 25

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.registers = bus_of(machine).registers(machine)
        self._fields = {f.name: (r, f) for r in self.registers for f in r.fields}

    @abstractmethod
    async def read_word(self, offset: int) -> int: ...

    @abstractmethod
    async def write_word(self, offset: int, value: int) -> None:
        """Raises `RefusedError` if the bus answers with a refusal, and so does `read_word`."""

    @abstractmethod
    async def pause(self, clocks: int) -> None:
        """Let the core work. This may end early."""

    async def read(self, port: str) -> int:
        """Any field of any register."""
        register, field = self._fields[port]
        return (await self.read_word(register.offset) & field.mask) >> field.low

    async def read_signed(self, low: str) -> int:
        """A number that may go on in a second register."""
        names = [name for name in (low, f"{low}_high") if name in self._fields]
        word = sum([await self.read(name) << i * WORD_BITS for i, name in enumerate(names)])
        return split(word, Format(WORD_BITS * len(names)), 1)[0]

    async def write(self, **values: int) -> None:
        await self.carry_out(field_writes(self.registers, **values))

    async def carry_out(self, accesses: Iterable[Read | Write]) -> list[int]:
        """Makes these accesses in order, and returns the words that were read."""
        words = []
        for access in accesses:
            if isinstance(access, Write):
                await self.write_word(*access)
            else:
                words.append(await self.read_word(access.offset))
        return words

    async def command(self, command: Command, **arguments: int) -> None:
        await self.write(**arguments, command=command)
        await self.wait_until_idle()

    async def wait_until_idle(self) -> None:
        await self._wait_while("busy", 1, self.most_busy_clocks, self.HUNG)

    async def wait_for_frame(self, answered: int) -> None:
        """Until RESULT has a later answer than it had when its `frame_count` was `answered`."""
        most = self.most_busy_clocks + latency(self.machine)
        complaint = "the core gives no answer to a whole frame"
        await self._wait_while("frame_count", answered, most, complaint)

    async def _wait_while(self, field: str, value: int, most_clocks: int, complaint: str) -> None:
        waited = 0
        while await self.read(field) == value:
            if waited > most_clocks:
                raise BusError(complaint)
            await self.pause(self.poll_clocks)
            waited += self.poll_clocks

    async def access(self, address: Address, load: int | None = None) -> int:
        """Returns one word of the learned state, and then replaces it with `load`, if given."""
        place = {"weight_unit": address.unit, "weight_index": address.input}
        place["weight_vector"] = address.vector
        if load is None:
            await self.command(Command.READ_WEIGHT, **place)
        else:
            halves = {"weight_in": load, "weight_in_high": load >> WORD_BITS}
            await self.command(Command.LOAD_WEIGHT, **place, **halves)
        return await self.read_signed("weight_out")

    async def read_state(self, progress: Progress) -> Raw:
        await self.wait_until_idle()
        words = []
        for address in addresses_of(self.machine):
            words.append(await self.access(address))
            progress(1)
        return np.array(words, np.int64)

    async def load_state(self, words: Raw, progress: Progress) -> None:
        """Loads every word, and then reads them all back."""
        await self.wait_until_idle()
        for address, word in zip(addresses_of(self.machine), words.tolist(), strict=True):
            await self.access(address, word)
            progress(1)
        if wrong := np.count_nonzero(await self.read_state(progress) != words):
            raise BusError(
                f"of the {len(words):,} words that were loaded, {wrong:,} read back wrong"
            )
