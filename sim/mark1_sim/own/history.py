"""Keeps all that went into a module and came out of it since its last reset."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mark1_golden import Machine, Raw
from mark1_sim.bench.script import CLOCK, Ending, Link, Record, Script, row_beats, row_values

MOST_VALUES = 1 << 22


class Sample(NamedTuple):
    inputs: Raw
    label: int
    learn: bool


class Load(NamedTuple):
    unit: int
    input: int
    weight: int


@dataclass
class History:
    machine: Machine
    played: list[tuple[Script, Record]] = field(default_factory=list)
    samples: int = 0
    is_whole: bool = True
    """False once it has grown too long, or a trainer or a register has changed the learning."""

    def add(self, script: Script, record: Record) -> None:
        self.samples += len(script.labels)
        is_long = self.samples * row_values(self.machine) > MOST_VALUES
        if is_long or script.train is not None or script.rate_shift is not None:
            self.is_whole = False
        if self.is_whole:
            self.played.append((script, record))

    @property
    def results(self) -> Raw:
        return np.concatenate([record.results for _, record in self.played])

    @property
    def trace(self) -> Raw:
        return np.concatenate([record.trace for _, record in self.played])

    def events(self) -> Iterator[Sample | Load]:
        """The samples, and the weight loads where the module did them."""
        for script, record in self.played:
            loads: dict[int, list[Load]] = {}
            for access, (beats, _) in zip(script.accesses, record.accesses.tolist(), strict=False):
                is_weight = access.input < self.machine.weights_per_unit and not access.vector
                if access.load is not None and is_weight and access.unit < self.machine.units:
                    load = Load(access.unit, access.input, access.load)
                    loads.setdefault(beats // row_beats(self.machine), []).append(load)
            for n, label in enumerate(script.labels.tolist()):
                yield from loads.pop(n, ())
                yield Sample(script.inputs[n], label, bool(script.learn[n]) and script.learning)
            yield from loads.pop(len(script.labels), ())


class RecordingLink:
    def __init__(self, link: Link, machine: Machine) -> None:
        self._link, self._machine = link, machine
        self.traced = link.traced
        self.histories = deque([History(machine)], maxlen=3)
        """Each runs from one reset to the next. Slips are sought in the latest three."""
        self.fault: str | None = None
        self.clocks_per_result = 0
        """The module's pace over its first results. 0 until it has given two."""
        self.was_reset = False

    @property
    def history(self) -> History:
        return self.histories[-1]

    async def play(self, script: Script) -> Record:
        if self.was_reset:
            self.histories.append(History(self._machine))
        record = await self._link.play(script)
        if not self.clocks_per_result and len(clocks := record.results[:, CLOCK]) > 1:
            self.clocks_per_result = max(1, int(np.diff(clocks).mean()))
        self.fault = record.fault
        self.history.add(script, record)
        self.was_reset = script.ending is Ending.RESET
        return record

    async def read(self, port: str) -> int | None:
        return await self._link.read(port)

    async def busy_clocks(self) -> int:
        return await self._link.busy_clocks()
