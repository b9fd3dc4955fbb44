"""The test sequence, which is the same on every simulator and on a board."""

from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from mark1_driver.errors import BusError
from mark1_golden import Raw, Run
from mark1_golden.fixed import Flags
from mark1_golden.shuffle import epoch_orders
from mark1_golden.trace import wait_after
from mark1_sim.bench import soak
from mark1_sim.bench.job import Job, Observed, Verdict
from mark1_sim.bench.observer import Observer
from mark1_sim.bench.register_audit import RegisterAudit
from mark1_sim.bench.scoreboard import MismatchError, Scoreboard
from mark1_sim.bench.script import (
    CLASS,
    FIRST_SUM,
    UPDATED,
    Access,
    Ending,
    Link,
    Script,
    Stalls,
    row_beats,
)
from mark1_sim.bench.stress import stress_phases
from mark1_sim.bench.timing import clocks_per_sample
from mark1_sim.links.bus import BusLink

BLOCK_SAMPLES = 1 << 14
BLOCK_WEIGHTS = 1 << 21
"""A block is kept short enough that its trace holds at most this many weights."""
BLOCK_CLOCKS = 1 << 18
"""It also takes about this many clocks at most, so that progress is reported often."""
BUS_BEATS = 1 << 11
"""Blocks are shorter over a bus, which is slow, so that progress is still reported often."""

LIGHT_STALLS = Stalls(source=16, sink=16)


class Bench:
    def __init__(
        self, job: Job, link: Link, progress: Callable[[int], object], through: Link | None = None
    ) -> None:
        """`progress` is told how many samples are done. `through` is a link in front of `link`,
        on which the scripts are played."""
        self._job, self._machine, self._progress = job, job.machine, progress
        self._link, self._scoreboard = link, Scoreboard(job.machine, through or link, job.absent)
        self._observer = Observer(job.machine, job.steps)
        self._done = 0
        self._late_states = self._scoreboard.model.late_states()
        self._trainer_filled = False
        weights = job.machine.units * job.machine.weights_per_sample
        clocks = clocks_per_sample(job.machine)
        traced = min(BLOCK_SAMPLES, BLOCK_WEIGHTS // weights, BLOCK_CLOCKS // clocks)
        self._block = max(1, traced if link.traced else BUS_BEATS // row_beats(job.machine))

    async def check(self, simulator: str) -> Verdict:
        job = self._job
        try:
            if job.near_limits:
                return await self._pass_the_limits(simulator)
            if job.learn is not None:
                return await self._follow_a_log(simulator, job.learn)
            return await self._train_and_stress(simulator)
        except (MismatchError, BusError) as mismatch:
            self._scoreboard.observer = None
            return replace(await self.explained(mismatch, simulator), observed=self._observed())

    async def _train_and_stress(self, simulator: str) -> Verdict:
        job = self._job
        run = await (self.train_on_chip() if job.machine.memory else self.train())
        self._scoreboard.observer = None
        figures = Verdict(
            simulator,
            run=run,
            cycles=await self._link.busy_clocks(),
            weights=await (self.read_weights() if job.machine.learns else self.probe_weights()),
            saturations=await self.saturations() if job.machine.learns else 0,
            kept=await self.read_kept(),
            train_classes=await self.classify("classifying the training data", job.inputs),
            test_classes=await self.classify("classifying the test data", job.test_inputs),
        )
        self.note_late_states()
        if job.rounds:
            await self.fill_trainer()
            await self.fill_counts()
        for number in range(job.rounds):
            await self.stress(np.random.default_rng([job.seed, number]))
        return replace(figures, not_checked=self.not_checked(), observed=self._observed())

    async def _pass_the_limits(self, simulator: str) -> Verdict:
        await self.fill_counts()
        await self._play(("a run of wrong answers", s) for s in soak.contradicting(self._job))
        self.note_late_states()
        await self._play(("a long run of one label", s) for s in soak.repeating(self._job))
        self.note_late_states()
        return Verdict(simulator, not_checked=self.not_checked())

    async def _follow_a_log(self, simulator: str, learn: Flags) -> Verdict:
        """Plays the samples once, in order."""
        job, answers = self._job, []
        before = await self.classify("answering with learning off", job.test_inputs)
        self._scoreboard.begin("following the log")
        for start in range(0, len(learn), self._block):
            rows = slice(start, start + self._block)
            script = Script(job.inputs[rows], job.labels[rows], learn[rows], stalls=LIGHT_STALLS)
            answers.append((await self._scoreboard.play(script)).results[:, CLASS].copy())
            self._advance(len(script.labels))
        await self.read_weights()
        await self.read_kept()
        return Verdict(simulator, train_classes=np.concatenate(answers), test_classes=before)

    async def explained(self, error: MismatchError | BusError, simulator: str) -> Verdict:
        return Verdict(simulator, failure=str(error))

    async def saturations(self) -> int | None:
        return await self._link.read("saturation_count")

    async def classify(self, phase: str, inputs: Raw) -> Raw:
        return (await self.infer(phase, inputs))[:, CLASS]

    async def train(self) -> Run:
        """With no stall and no gap, so that the clocks counted are the core's own."""
        job, rows = self._job, len(self._job.inputs)
        self._scoreboard.begin("training", rows)
        self._scoreboard.observer = self._observer
        updates, seen, wait = np.zeros(job.epochs, np.int64), 0, 0
        async for results in self._stream(job.inputs, job.labels, job.epochs, Stalls()):
            np.add.at(updates, (seen + np.flatnonzero(results[:, UPDATED])) // rows, 1)
            wait = wait_after(results[:, UPDATED] != 0, wait, self._machine.delay)
            seen += len(results)
        converges = self._machine.rule.converges
        return Run(rows, tuple(updates.tolist()), can_converge=converges, settled=wait <= -rows)

    async def train_on_chip(self) -> Run:
        """The bench only hands over the samples. Each result of the chip's own run is checked."""
        job, scoreboard = self._job, self._scoreboard
        scoreboard.begin("storing the samples")
        for start in range(0, len(job.inputs), self._block):
            rows = slice(start, start + self._block)
            learn = np.zeros(len(job.labels[rows]), np.bool_)
            await scoreboard.play(Script(job.inputs[rows], job.labels[rows], learn, keep=True))
        scoreboard.begin("training on the chip")
        scoreboard.observer = self._observer
        async for record in scoreboard.train(
            replace(Script.empty(self._machine), train=job.epochs)
        ):
            self._advance(len(record.results))
        return scoreboard.model.run

    async def infer(self, phase: str, inputs: Raw, columns: int = CLASS + 1) -> Raw:
        """Classifies the inputs, and returns the first `columns` of each result."""
        self._scoreboard.begin(phase)
        stream = self._stream(inputs, None, 1, LIGHT_STALLS)
        kept = [results[:, :columns].copy() async for results in stream]
        return np.concatenate(kept) if kept else np.empty((0, columns), np.int64)

    async def read_weights(self) -> Raw:
        shape = self._scoreboard.model.weights.shape
        return await self._read([Access(0, *place) for place in np.ndindex(shape)], shape)

    async def read_kept(self) -> Raw:
        shape = self._scoreboard.model.kept.shape
        accesses = [Access(0, unit, i, vector=v + 1) for unit, v, i in np.ndindex(shape)]
        return await self._read(accesses, shape)

    async def _read(self, accesses: list[Access], shape: tuple[int, ...]) -> Raw:
        self._scoreboard.begin("reading the weights")
        script = replace(Script.empty(self._machine), accesses=tuple(accesses))
        return (await self._scoreboard.play(script)).accesses[:, 1].reshape(shape)

    async def probe_weights(self) -> Raw | None:
        """A frozen core has no weight port, so its weights are deduced from one-hot inputs."""
        m, x = self._machine, self._machine.input_format
        if self._hides_weights():
            return None
        unit_input = -1 if x.signed else 1
        probes = unit_input * np.eye(m.inputs + 1, m.inputs, dtype=x.dtype)
        sums = (await self.infer("probing the weights", probes, FIRST_SUM + m.units))[:, FIRST_SUM:]
        return np.vstack([(sums[:-1] - sums[-1]) * unit_input, sums[-1] >> x.frac]).T

    async def fill_trainer(self) -> None:
        scripts = list(soak.filling_the_trainer(self._job))
        await self._play(("filling the trainer", script) for script in scripts)
        self._trainer_filled = bool(scripts)

    async def fill_counts(self) -> None:
        if scripts := list(soak.filling_the_counts(self._job)):
            await self._play(("taking the counts past full", script) for script in scripts)
            self.note_late_states()

    def note_late_states(self) -> None:
        """A state counts as checked only once the bench has compared the outputs that follow it."""
        for name, met in self._scoreboard.model.late_states().items():
            self._late_states[name] |= met

    def not_checked(self) -> tuple[str, ...]:
        names = []
        if self._hides_weights():
            names.append("each weight alone (those shown are the model's)")
        if self._machine.memory and not self._link.traced:
            names.append("each epoch's updates (only their total is read)")
        names += [name for name, met in self._late_states.items() if not met]
        return (*names, *soak.missed(self._job, self._scoreboard.highest, self._trainer_filled))

    async def stress(self, random: np.random.Generator) -> None:
        await self._play(stress_phases(self._job, random))
        if isinstance(self._link, BusLink):
            await RegisterAudit(self._link, int(random.integers(1 << 32))).run()
            self._scoreboard.restart()

    def _observed(self) -> Observed:
        return self._observer.observed(self._job.absent, self._link.traced)

    def _hides_weights(self) -> bool:
        """Behind a layer, no sample drives one input alone."""
        machine = self._machine
        return not machine.learns and bool(machine.layers)

    async def _play(self, phases: Iterable[tuple[str, Script]]) -> None:
        for phase, script in phases:
            self._scoreboard.begin(phase)
            if script.train is None:
                await self._scoreboard.play(script)
            else:
                async for _ in self._scoreboard.train(script):
                    pass

    async def _stream(
        self, inputs: Raw, labels: Raw | None, passes: int, stalls: Stalls
    ) -> AsyncIterator[Raw]:
        """Play the rows `passes` times, learning if there are labels. Yields blocks of results."""
        total = len(inputs) * passes
        orders, waiting = epoch_orders(len(inputs), self._machine.seed), np.empty(0, np.int64)
        for start in range(0, total, self._block):
            rows = np.arange(start, min(start + self._block, total)) % len(inputs)
            if labels is not None and self._machine.shuffles:
                waiting = np.concatenate([waiting, *islice(orders, int((rows == 0).sum()))])
                rows, waiting = waiting[: len(rows)], waiting[len(rows) :]
            script = Script(
                inputs[rows],
                np.zeros_like(rows) if labels is None else labels[rows],
                np.full(len(rows), labels is not None),
                stalls=stalls,
                ending=Ending.MORE if start + self._block < total else Ending.DRAIN,
            )
            yield (await self._scoreboard.play(script)).results
            self._advance(len(rows))

    def _advance(self, samples: int) -> None:
        self._done += samples
        self._progress(min(self._done, self._job.samples))
