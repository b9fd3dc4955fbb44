"""The link for MyHDL's simulator: Python samples and drives the core's pins on every clock edge."""

import random
from collections import deque
from typing import Protocol

from mark1_golden import Machine
from mark1_golden.state import last_vector, word_format
from mark1_hdl.buses.layout import join, split
from mark1_hdl.ports import traced_weights
from mark1_sim.bench.script import (
    DUE,
    FIRST_SUM,
    RECORD_ROWS,
    Access,
    Ending,
    Fault,
    Record,
    Script,
    table,
)
from mark1_sim.bench.timing import settling_clocks, timeout_clocks


class Pins(Protocol):
    async def edge(self) -> None:
        """Go to the next rising edge. Reads then see what it samples, and writes act after it."""

    def __getitem__(self, port: str) -> int: ...

    def __setitem__(self, port: str, value: int) -> None: ...


class EdgeLink:
    traced = True

    def __init__(self, pins: Pins, machine: Machine, seed: int) -> None:
        self._pins, self._machine, self._random = pins, machine, random.Random(seed)
        self._now = 0
        self._fault: str | None = None
        self._reset_due = True
        self._sums = [0] * machine.units
        """Those that a serial core has shown."""
        self._timeout, self._settling = timeout_clocks(machine), settling_clocks(machine)

    async def play(self, script: Script) -> Record:
        if self._reset_due:
            await self._reset()
        self._open(script)
        settled = 0
        while not self._fault:
            await self._pins.edge()
            self._now += 1
            self._observe()
            self._drive(script)
            if self._now - self._last_transfer > self._timeout:
                self._fault = Fault.HUNG
            if script.train is not None:
                full = len(self._results) + len(self._trace) >= RECORD_ROWS
                if self._run_is_over(script) or full:
                    break
                continue
            if self._beats or self._accesses or self._access_pending:
                continue
            if script.ending is Ending.DRAIN and not self._beat_pending and not self._outstanding:
                settled += 1
            if script.ending in (Ending.RESET, Ending.TAKEN) and not self._beat_pending:
                break
            if script.ending is Ending.MORE or settled == self._settling:
                break
        self._reset_due = script.ending is Ending.RESET
        m = self._machine
        if script.clear:
            self._pins["memory_clear"] = 0
        return Record(
            table(self._results, FIRST_SUM + m.units),
            table(self._trace, traced_weights(m)),
            table(self._answers, 2),
            self._fault,
            self._training,
        )

    async def read(self, port: str) -> int | None:
        return self._pins[port]

    async def busy_clocks(self) -> int:
        return self._last_result - self._first_beat

    async def _reset(self) -> None:
        self._pins["rst"] = 1
        await self._pins.edge()
        self._now += 1
        self._pins["rst"] = self._outstanding = self._first_beat = self._last_result = 0
        self._reset_due = self._beat_pending = self._access_pending = False
        self._training = self._accepting = self._is_due = False
        self._stalled_result: list[int] | None = None

    def _open(self, script: Script) -> None:
        beats = (part.tolist() for part in script.beats(self._machine))
        self._beats = deque(zip(*beats, strict=True))
        self._accesses = deque(script.accesses)
        self._results: list[list[int]] = []
        self._trace: list[list[int]] = []
        self._answers: list[list[int]] = []
        self._taken, self._last_transfer = 0, self._now
        self._fault = None
        if script.clear:
            self._pins["memory_clear"] = 1
        if script.train is not None and not self._training:
            self._pins["train_valid"] = self._training = True
            self._pins["train_epochs"], self._first_beat = script.train, self._now + 1

    def _run_is_over(self, script: Script) -> bool:
        abandoned = (
            script.ending is Ending.RESET and self._now >= self._first_beat + script.reset_after
        )
        if not (self._pins["train_ready"] or abandoned):
            return False
        self._pins["train_valid"] = self._training = False
        self._last_result = self._now
        return True

    def _observe(self) -> None:
        pins, m = self._pins, self._machine
        if m.serial and pins["sum_valid"]:
            self._sums[pins["sum_unit"] if m.units > 1 else 0] = pins["sum_value"]
        result = self._result() if pins["result_valid"] else None
        if self._stalled_result not in (None, result):
            self._fault = Fault.UNSTABLE
        self._stalled_result = None if self._accepting else result
        if result and self._accepting:
            if not self._outstanding:
                self._fault = Fault.EXTRA_RESULT
                return
            self._results.append([self._now, *result])
            self._outstanding -= 1
            self._last_result = self._last_transfer = self._now
        if self._training and pins["trace_result"]:
            self._results.append([self._now, *self._result()])
            self._last_transfer = self._now
        if m.learns and pins["trace_valid"]:
            self._trace.append(split(pins["trace_weights"], m.weight_format, traced_weights(m)))
        if m.learns and pins["weight_ready"]:
            if not self._access_pending:
                self._fault = Fault.SPURIOUS_READY
                return
            self._answers.append([self._taken, *split(pins["weight_rdata"], word_format(m), 1)])
            self._access_pending, self._last_transfer = False, self._now
            pins["weight_valid"] = 0
        if self._beat_pending and pins["sample_ready"]:
            self._first_beat = self._first_beat or self._now
            self._beat_pending, self._last_transfer = False, self._now
            self._taken += 1
            self._outstanding += self._is_due

    def _result(self) -> list[int]:
        pins, m = self._pins, self._machine
        updated = pins["result_updated"] if m.learns else 0
        sums = join(self._sums, m.result_format.bits) if m.serial else pins["result_sums"]
        return [pins["result_class"], updated, *split(sums, m.result_format, m.units)]

    def _drive(self, script: Script) -> None:
        pins, m = self._pins, self._machine
        source_roll, sink_roll = self._random.randbytes(2)
        waits_for_valid = script.stalls.sink > 128 and not self._stalled_result
        self._accepting = sink_roll >= script.stalls.sink and not waits_for_valid
        pins["result_ready"] = self._accepting
        if self._accesses and not self._access_pending and self._accesses[0].after <= self._taken:
            self._request(self._accesses.popleft())
        if self._beat_pending:
            return
        access_first = self._access_pending and not self._taken and not script.stalls.source
        hold_back = source_roll < script.stalls.source or access_first
        pins["sample_valid"] = self._beat_pending = bool(self._beats) and not hold_back
        if self._beat_pending:
            lanes, label, flags = self._beats.popleft()
            pins["sample_data"] = join(lanes, m.sensor_format.bits)
            if m.learns:
                pins["sample_label"], pins["sample_learn"] = label, flags & 1
            if m.memory or m.frames:
                pins["sample_first" if m.frames else "sample_keep"] = flags >> 1 & 1
            self._is_due = bool(flags & DUE)

    def _request(self, access: Access) -> None:
        pins = self._pins
        pins["weight_valid"] = self._access_pending = True
        pins["weight_write"] = access.load is not None
        pins["weight_unit"], pins["weight_index"] = access.unit, access.input
        if last_vector(self._machine):
            pins["weight_vector"] = access.vector
        pins["weight_wdata"] = join([access.load or 0], word_format(self._machine).bits)
