"""A core that runs by itself, behind a serial line or in the address space."""

import mmap
import os
import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np

from mark1_driver.core import Core
from mark1_driver.errors import BusError
from mark1_driver.host import Host
from mark1_driver.serial_line import SLOWEST_CLOCK_HZ
from mark1_driver.transactions import sample_writes
from mark1_golden import InputError, Machine
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.layout import FIRST, LEARN, unpack_result
from mark1_hdl.buses.mapped.registers import RESULT
from mark1_hdl.buses.registers import ADDRESS_BITS
from mark1_hdl.buses.uart.protocol import SAMPLE, WORD_BYTES, reply_bodies

RANGE_BYTES = 1 << ADDRESS_BITS


class RunningCore(Core):
    async def pause(self, clocks: int) -> None:
        time.sleep(clocks / SLOWEST_CLOCK_HZ)

    async def present(self, inputs: list[int], label: int, learn: bool) -> int:
        """Sends one raw sample, or one frame as a recording of its own, and returns its class."""
        m, samples = self.machine, list[bytes]()
        layout = bus_of(m).sample_layout(m)
        assert layout
        for start in range(0, len(inputs), m.sensors):
            values = inputs[start : start + m.sensors]
            beats = [values[i : i + layout.lanes] for i in range(0, len(values), layout.lanes)]
            flags = LEARN * learn | (FIRST if m.frames and not start else 0)
            samples.append(layout.pack(beats, label, flags).to_bytes(layout.size, "little"))
        answer = await self._exchange(samples)
        if answer >= self.machine.classes:
            raise BusError(f"the core answered {answer}, which is not one of its classes")
        return answer

    @abstractmethod
    async def _exchange(self, samples: list[bytes]) -> int:
        """Only the last of them has an answer."""


class SerialCore(RunningCore):
    def __init__(self, machine: Machine, host: Host) -> None:
        super().__init__(machine)
        self._host = host

    async def read_word(self, offset: int) -> int:
        return await self._host.read(offset)

    async def write_word(self, offset: int, value: int) -> None:
        await self._host.write(offset, value)

    async def _exchange(self, samples: list[bytes]) -> int:
        for sample in samples:
            reply = await self._host.ask(sample, reply_bodies(self.machine)[SAMPLE])
        return unpack_result(self.machine, reply).answer


@runtime_checkable
class AddressRange(Protocol):
    """Words of 32 bits, by their offset in bytes. PYNQ's MMIO is one."""

    def read(self, offset: int, /) -> int: ...

    def write(self, offset: int, value: int, /) -> object: ...


class MappedCore(RunningCore):
    def __init__(self, machine: Machine, memory: AddressRange) -> None:
        super().__init__(machine)
        self._memory = memory

    async def read_word(self, offset: int) -> int:
        return int(self._memory.read(offset))

    async def write_word(self, offset: int, value: int) -> None:
        self._memory.write(offset, value)

    async def _exchange(self, samples: list[bytes]) -> int:
        answered = await self.read("frame_count") if self.machine.frames else None
        for sample in samples:
            await self.carry_out(sample_writes(sample))
        if answered is not None:
            await self.wait_for_frame(answered)
        result = await self.read_word(RESULT)
        if result & self._fields["no_answer"][1].mask:
            raise BusError("the core dropped a sample, as it does during a training run")
        return result & self._fields["answer"][1].mask


class _Mapping:
    """Through an array, so that each access is one whole word, as the core needs."""

    def __init__(self, pages: mmap.mmap, start: int) -> None:
        self.words = np.frombuffer(pages, "<u4", RANGE_BYTES // WORD_BYTES, start)

    def read(self, offset: int) -> int:
        return int(self.words[offset // WORD_BYTES])

    def write(self, offset: int, value: int) -> None:
        self.words[offset // WORD_BYTES] = value


@contextmanager
def mapped(path: Path, address: int) -> Iterator[AddressRange]:
    """A core's registers at this address of a device file, such as /dev/uio0 or /dev/mem."""
    if address < 0 or address % RANGE_BYTES:
        raise InputError(f"a core's address is a multiple of {RANGE_BYTES}, and not {address:#x}")
    start = address % mmap.ALLOCATIONGRANULARITY
    try:
        # Without O_SYNC, Linux may cache what is mapped from /dev/mem.
        with open(path, "r+b", 0, opener=lambda p, flags: os.open(p, flags | os.O_SYNC)) as file:
            pages = mmap.mmap(file.fileno(), start + RANGE_BYTES, offset=address - start)
    except (OSError, ValueError, OverflowError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"cannot map {path} at {address:#x}: {reason}") from None
    with pages:
        mapping = _Mapping(pages, start)
        try:
            yield mapping
        finally:
            del mapping.words  # The pages cannot close under an array.
