"""Runs the model in step with a core, and compares all that the core puts out."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mark1_golden import Machine, Raw, model_of, state
from mark1_golden.trace import Trace
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.layout import KEEP, LEARN
from mark1_sim.bench.observer import Observer
from mark1_sim.bench.script import (
    CLASS,
    CLOCK,
    FIRST_SUM,
    UPDATED,
    Access,
    Ending,
    Link,
    Record,
    Script,
    row_beats,
)
from mark1_sim.bench.timing import CLOCK_NS
from mark1_sim.bench.updates import updates_of, weight_name

AHEAD = 64
"""An update can show before its result does, so the model runs this many samples ahead."""


class MismatchError(Exception):
    """The core and the model disagree, or the core broke the rules of its ports."""

    def __init__(self, message: str, samples_ago: int | None = None) -> None:
        super().__init__(message)
        self.samples_ago = samples_ago
        """Which sample is at fault, if any: 1 is the last that was sent."""


@dataclass(frozen=True, order=True)
class Difference:
    sample: int
    what: str


class ExpectedRows:
    """A queue of the model's outputs that the core has yet to give, with their sample numbers."""

    def __init__(self, columns: int, column_name: Callable[[int], str]) -> None:
        self.rows: Raw = np.empty((0, columns), np.int64)
        self.samples: Raw = np.empty(0, np.int64)
        self._column_name = column_name

    def expect(self, samples: Raw, rows: Raw) -> None:
        self.samples = np.concatenate([self.samples, samples])
        self.rows = np.concatenate([self.rows, rows])

    def compare(self, actual: Raw, ignored: Sequence[int] = ()) -> Difference | None:
        """Pops as many rows as the core gave, and returns the first difference."""
        count = min(len(actual), len(self.rows))
        expected, samples = self.rows[:count], self.samples[:count]
        self.rows, self.samples = self.rows[count:], self.samples[count:]
        differs = expected != actual[:count]
        differs[:, list(ignored)] = False
        if not differs.any():
            return None
        row, column = np.argwhere(differs)[0]
        values = f"expected {expected[row, column]}, got {actual[row, column]}"
        return Difference(int(samples[row]), f"{self._column_name(column)}: {values}")


class Scoreboard:
    """Plays scripts on a link and on the model. Raises `MismatchError` at the first difference."""

    _memory: tuple[Raw, ...]
    """The inputs and labels that the trainer should be holding."""

    def __init__(self, machine: Machine, link: Link, absent: frozenset[str] = frozenset()) -> None:
        """`absent` are the machine's ports that this core lacks."""
        self.machine, self._absent = machine, absent
        self._traced = link.traced and "trace_valid" not in absent
        columns = [*["result_sums"] * machine.units, "result_class", "result_updated"]
        self._unseen = [column for column, port in enumerate(columns) if port in absent]
        self._link, self._fields = link, bus_of(machine).fields(machine)
        self.highest: dict[str, int] = {}
        """The highest value that has been read from each counter."""
        self.observer: Observer | None = None
        self.restart()
        self.begin("reset")

    def begin(self, phase: str, rows: int | None = None) -> None:
        """Name what follows, for messages. `rows` is the length of an epoch, if there are any."""
        self._phase, self._rows, self._sent = phase, rows, 0

    async def play(self, script: Script) -> Record:
        script = script.without(self._absent)
        record = await self._link.play(script)
        self._track(script)
        await self._check(record, self._run_model(script, record), script.ending)
        return record

    async def train(self, script: Script) -> AsyncIterator[Record]:
        """Have the trainer run on the samples that it holds, or reset it part of the way."""
        if script.ending is Ending.RESET:
            await self._link.play(script)
            self.restart()
            return
        epochs = script.train or 0
        inputs, labels = self._memory
        runs = len(inputs) and epochs
        traced = self._link.traced
        self._flush()
        course = self.model.course(inputs, labels, epochs, traced) if runs else iter(())
        while True:
            record = await self._link.play(script)
            if not traced:
                deque(course, maxlen=0)  # only the end of the run will show
            while len(self._results.rows) < len(record.results) + AHEAD and (
                trace := next(course, None)
            ):
                self._expect(trace)
            await self._check(record, [], Ending.MORE if record.training else Ending.DRAIN)
            yield record
            if not record.training:
                break
        run = self.model.run if runs else None
        await self._compare_ports(
            epoch_count=run.epochs if run else 0, train_converged=bool(run and run.converged)
        )

    def _flush(self) -> None:
        """A weight access, a bus's command and a run all begin with the delayed updates."""
        if self.machine.delay:
            self._expect(self.model.flush(self._link.traced))

    def _track(self, script: Script) -> None:
        sent = script.sent(self.machine)
        self._accepted += len(sent.labels)
        if script.corrupted:
            self._corrupted += len(sent.labels)
        if script.rate_shift is not None or (script.clear and self.machine.has_bus):
            self._flush()
        if script.rate_shift is not None:
            self.model.shift_rate(script.rate_shift)
        for rescaling in script.rescalings:
            self.model.rescale(*rescaling)
        if self.machine.can_rescale and (scaling := self.model.network.conditioning):
            self._clipped += scaling.count_clipped(script.inputs)
        is_class = self.machine.is_class(script.labels)
        asks = sent.flags & (LEARN if self.machine.frames else LEARN | KEEP)
        self._bad_labels += int(np.count_nonzero(asks[~self.machine.is_class(sent.labels)]))
        keep = is_class & script.keep
        self._memory = tuple(
            np.concatenate([old[: 0 if script.clear else None], new[keep]])[: self.machine.memory]
            for old, new in zip(self._memory, (script.inputs, script.labels), strict=True)
        )

    async def _check(self, record: Record, differences: list[Difference], ending: Ending) -> None:
        differences += self._compare(record)
        if differences:
            raise self._mismatch(min(differences), record)
        waiting = [*self._results.samples[:1], *self._weights.samples[:1]]
        oldest = int(min(waiting, default=self._sent))
        if record.fault:
            raise self._mismatch(Difference(oldest, record.fault), record)
        if ending is Ending.RESET:
            self.restart()
        elif ending is Ending.DRAIN:
            if waiting:
                raise self._mismatch(Difference(oldest, "its result or update never came"), record)
            await self._compare_ports(**self._expected_counts())

    def _expected_counts(self) -> dict[str, int]:
        counts = {}
        if self.machine.learns:
            counts["update_count"] = self.model.updates
            counts["saturation_count"] = self.model.saturations
        if self.machine.memory:
            counts["memory_count"] = len(self._memory[0])
        of_a_bus = {
            "sample_count": self._accepted,
            "saturated": self.model.saturations > 0,
            "bad_label_count": self._bad_labels,
            "clipped_count": self._clipped,
        }
        counts |= {name: count for name, count in of_a_bus.items() if name in self._fields}
        if self._corrupted:  # a real line may corrupt frames too, so zero is not checked
            counts |= {"dropped_count": self._corrupted, "dropped": 1}
        return counts

    def restart(self) -> None:
        """The core has been reset."""
        units = self.machine.units
        results = [*(f"the sum of unit {unit}" for unit in range(units)), "the class", "updated"]
        self.model = model_of(self.machine)
        self._accepted = self._corrupted = self._bad_labels = self._clipped = 0
        nothing = Script.empty(self.machine)
        self._memory = (nothing.inputs, nothing.labels)
        self._results = ExpectedRows(len(results), results.__getitem__)
        self._updates = updates_of(self.machine)
        self._weights = ExpectedRows(self._updates.columns, self._updates.name)

    def _run_model(self, script: Script, record: Record) -> list[Difference]:
        """Give the model the samples, and each access at the place where the core did it."""
        differences, start = [], 0
        for access, (beats, value) in zip(script.accesses, record.accesses.tolist(), strict=False):
            end, into_sample = beats // row_beats(self.machine), beats % self.machine.port_beats
            self._present(script, start, end)
            start = end
            what = "a weight was accessed during it" if into_sample else self._access(access, value)
            if what:
                differences.append(Difference(self._sent, what))
        self._present(script, start, len(script.inputs))
        return differences

    def _present(self, script: Script, start: int, end: int) -> None:
        if start == end:
            return
        rows = slice(start, end)
        learn = script.learn[rows] & script.learning
        trace = self.model.present(
            script.inputs[rows], script.labels[rows], learn, history=self._traced
        )
        self._expect(trace)

    def _expect(self, trace: Trace) -> None:
        samples = np.arange(self._sent, self._sent + len(trace.sums))
        self._results.expect(samples, np.column_stack([trace.sums, trace.classes, trace.updated]))
        if self._traced:
            applied, history = self._updates.expected(trace)
            self._weights.expect(np.maximum(self._sent + applied, 0), history)
        self._sent += len(samples)

    def _access(self, access: Access, value: int) -> str | None:
        self._flush()
        address = state.Address(access.vector, access.unit, access.input)
        expected = state.access(self.machine, self.model, address, access.load)
        if value == expected:
            return None
        name = f"{weight_name(self.machine, access.input)} of unit {access.unit}"
        if access.vector > self.machine.storage.vectors:
            name = f"the rule's register at vector {access.vector}, unit {access.unit}"
        elif access.vector:
            name += f", kept vector {access.vector}"
        return f"read back before it, {name}: expected {expected}, got {value}"

    def _compare(self, record: Record) -> list[Difference]:
        results = record.results
        updates = self._updates.joined(record.trace)
        if self.observer:
            self.observer.add(results, updates)
        surplus = len(updates) - len(self._weights.rows), len(results) - len(self._results.rows)
        found = [
            self._results.compare(
                np.column_stack([results[:, FIRST_SUM:], results[:, [CLASS, UPDATED]]]),
                self._unseen,
            ),
            self._weights.compare(updates),
        ]
        if max(surplus) > 0:
            found.append(Difference(self._sent, "before it came an update or a result too many"))
        return [difference for difference in found if difference]

    async def _compare_ports(self, **counts: int) -> None:
        for port, count in counts.items():
            self.highest[port] = max(count, self.highest.get(port, 0))
            if port in self._absent:
                continue
            actual = await self._link.read(port)
            wraps = port.endswith("_count") and port != "memory_count"
            if actual != (count % 2**self.machine.counter_bits if wraps else count):
                got = "X or Z bits" if actual is None else actual
                place = f"{self._phase}, after {self._sent} samples"
                raise MismatchError(f"{place}: {port}: expected {count}, got {got}")

    def _mismatch(self, difference: Difference, record: Record) -> MismatchError:
        place = f"{self._phase}, sample {difference.sample + 1}"
        if self._rows:
            epoch, row = divmod(difference.sample, self._rows)
            place += f" (number {row + 1} of epoch {epoch + 1})"
        # Results are compared in order, so count back from the first that is still expected.
        back = self._sent - len(self._results.rows) - difference.sample
        if 0 < back <= len(record.results):
            place += f", result at {record.results[-back, CLOCK] * CLOCK_NS} ns"
        return MismatchError(f"{place}: {difference.what}", self._sent - difference.sample)
