"""The test sequence for a user's module, which may have few ports and any latency."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from mark1_driver.errors import BusError
from mark1_golden import Raw, Rule, Run, model_of, train
from mark1_golden.rules.model import RuleModel
from mark1_sim.bench.checks import Bench
from mark1_sim.bench.job import Job, Own, Verdict, Waves
from mark1_sim.bench.scoreboard import MismatchError
from mark1_sim.bench.script import CLOCK, Ending, Fault, Link, Script
from mark1_sim.links.player import PlayerLink
from mark1_sim.own import explanation
from mark1_sim.own.boundary import near_the_boundary
from mark1_sim.own.history import RecordingLink
from mark1_sim.own.limits import toward_the_limits
from mark1_sim.own.ports import compared, not_compared
from mark1_sim.own.slips import can_name_slips, slips_behind

MOST_IDLE_CLOCKS = 20_000
"""How much longer than a generated core a module may take over one sample."""
SETTLING_CLOCKS = 256
"""How long an update may go on after the last result. Each weight adds four clocks."""
BOUNDARY_SAMPLES, LEAST_BOUNDARY_SAMPLES = 2048, 64
BOUNDARY_CLOCKS, BOUNDARY_PRODUCTS = 1 << 15, 1 << 18
"""Slow modules and large ones get fewer samples."""
LIMIT_SAMPLES, LIMIT_CLOCKS, LIMIT_PRODUCTS = 1 << 17, 1 << 20, 1 << 20
"""The most that is spent on taking the weights to their limits."""
DRAWN_CLOCKS = 16


def bench_for(job: Job, link: Link, progress: Callable[[int], object]) -> Bench:
    return OwnBench(job, job.own, link, progress) if job.own else Bench(job, link, progress)


class OwnBench(Bench):
    """Where the module has no port for a figure, the model's is reported and marked as such."""

    def __init__(self, job: Job, own: Own, link: Link, progress: Callable[[int], object]) -> None:
        self._own, self._absent = own, job.absent
        self._player = link if isinstance(link, PlayerLink) else None
        self._recorder = RecordingLink(link, job.machine)
        self._waves: Waves | None = None
        self._tried_limits = False
        super().__init__(job, link, progress, self._recorder)
        if self._player:
            weights = self._scoreboard.model.weights.size
            self._player.allow(MOST_IDLE_CLOCKS, SETTLING_CLOCKS + 4 * weights)
            if own.drawn:
                self._player.log_ports()

    async def check(self, simulator: str) -> Verdict:
        verdict = await super().check(simulator)
        return replace(verdict, compared=compared(self._machine, self._absent), waves=self._waves)

    async def train(self) -> Run:
        run = await super().train()
        self._draw()
        return self._trained.run if "result_updated" in self._absent else run

    async def saturations(self) -> int | None:
        if "saturation_count" in self._absent:
            return self._trained.saturations
        return await super().saturations()

    async def read_weights(self) -> Raw:
        if "weight_valid" in self._absent:
            return self._trained.weights
        return await super().read_weights()

    async def read_kept(self) -> Raw:
        return self._trained.kept if "weight_valid" in self._absent else await super().read_kept()

    async def classify(self, phase: str, inputs: Raw) -> Raw:
        if "sample_learn" in self._absent:
            self._advance(len(inputs))
            return self._trained.infer(inputs).classes
        return await super().classify(phase, inputs)

    async def stress(self, random: np.random.Generator) -> None:
        if self._absent:
            phase = "samples near the boundary, after a reset"
            await self._play([("resetting", self._reset), (phase, self._boundary_script)])
        await super().stress(random)
        has_saturated = self._scoreboard.highest.get("saturation_count")
        if "weight_write" in self._absent and not (has_saturated or self._tried_limits):
            await self._reach_limits()

    def not_checked(self) -> tuple[str, ...]:
        names = not_compared(self._machine, self._absent)
        if self._own.unknown_ports:
            ports = ", ".join(self._own.unknown_ports)
            names.append(f"ports of its own, with any input held at 0 ({ports})")
        return (*names, *super().not_checked())

    async def explained(self, error: MismatchError | BusError, simulator: str) -> Verdict:
        history, fault = self._recorder.history, self._recorder.fault
        lines, slips = [str(error)], []
        samples_ago = error.samples_ago if isinstance(error, MismatchError) else None
        if fault and fault in str(error):
            self._draw(None if fault == Fault.HUNG else -1)
        elif samples_ago is not None and history.is_whole:
            number, results = history.samples - samples_ago, history.results
            self._draw(int(results[number, CLOCK]) if number < len(results) else -1)
            lines += explanation.sample_in_full(history, number, self._absent)
            if fault:
                lines.append(f"Later, {fault}.")
            elif can_name_slips(self._machine):
                slips = await self._slips()
        else:
            self._draw(-1)
        lines += explanation.advice_on(fault, history) if fault else explanation.naming(slips)
        if self._own.unknown_ports:
            ports = ", ".join(self._own.unknown_ports)
            lines.append(f"Ports of its own, with any input held at 0: {ports}.")
        return Verdict(simulator, "\n".join(lines), slips=tuple(slips), waves=self._waves)

    def _hides_weights(self) -> bool:
        lacks_sums = not self._machine.learns and "result_sums" in self._absent
        return lacks_sums or super()._hides_weights()

    async def _reach_limits(self) -> None:
        """Drives the weights until they saturate. It is long, so it comes last, and in blocks."""
        self._tried_limits = True
        await self._play([("resetting", self._reset)])
        self._scoreboard.begin("taking the weights to their limits, after a reset")
        await self._scoreboard.play(self._boundary_script)
        most = min(LIMIT_SAMPLES, self._affordable(LIMIT_CLOCKS, LIMIT_PRODUCTS))
        if script := toward_the_limits(self._machine, self._scoreboard.model.weights, most):
            for start in range(0, len(script.labels), self._block):
                await self._scoreboard.play(script.part(start, start + self._block))

    def _affordable(self, clocks: int, products: int) -> int:
        """How many samples this module can be given for so much work."""
        return min(
            clocks // max(1, self._recorder.clocks_per_result),
            products // (self._machine.units * self._machine.weights_per_sample),
        )

    async def _slips(self) -> list[str]:
        """One wrong answer fits many slips, so the module gets more samples to tell them apart."""
        if not self._recorder.was_reset:
            await self._recorder.play(self._reset)
        record = await self._recorder.play(self._boundary_script)
        return [] if record.fault else slips_behind(list(self._recorder.histories), self._absent)

    def _draw(self, clock: int | None = None) -> None:
        """Keep the ports of the last script around `clock`: None is its start, and -1 its end."""
        if not (self._player and self._own.drawn):
            return
        clocks, waves = self._player.logged_ports()
        end = 0 if clock is None else len(clocks) if clock < 0 else bisect(clocks, clock + 2)
        shown = slice(max(0, end - DRAWN_CLOCKS), max(end, DRAWN_CLOCKS))
        self._waves = {port: waves[port][shown] for port in waves if port not in self._absent}

    @property
    def _reset(self) -> Script:
        return replace(Script.empty(self._machine), ending=Ending.RESET)

    @cached_property
    def _boundary_script(self) -> Script:
        affordable = self._affordable(BOUNDARY_CLOCKS, BOUNDARY_PRODUCTS)
        count = max(LEAST_BOUNDARY_SAMPLES, min(BOUNDARY_SAMPLES, affordable))
        return near_the_boundary(self._machine, count, np.random.default_rng(self._job.seed))

    @cached_property
    def _trained(self) -> RuleModel[Rule]:
        model = model_of(self._machine)
        train(model, self._job.inputs, self._job.labels, self._job.epochs)
        return model
