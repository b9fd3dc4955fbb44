"""Runs a job in a simulator. Where one simulator cannot do it all, the other helps."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from mark1_golden import InputError
from mark1_sim.bench.job import CompileError, Job, Rtl, Verdict, job_of
from mark1_sim.own.data_files import nested_scratch_folder
from mark1_sim.simulators.choice import backend, choose, is_usable
from mark1_tools.scratch import scratch_folder

FIRST_ROWS = 32
"""How many rows Icarus plays to look for X and Z, before a long run goes to Verilator."""
MORE_IN_VERILATOR = "That is from Icarus. Verilator takes more SystemVerilog"


@dataclass(frozen=True)
class Runner:
    named: str | None
    """The simulator that the user named. Otherwise the length of a job chooses one."""
    rtl: Rtl | None = None
    waves: Path | None = None
    progress: Callable[[int, int], object] = lambda done, total: None
    say: Callable[[str], object] = lambda text: None

    def check(self, job: Job) -> Verdict:
        chosen = self.named or choose(job, self.say, gates=bool(self.rtl and self.rtl.gates))
        try:
            if self.rtl and chosen != self.for_short_runs():
                return self._in_both(job)
            return self.run(job, chosen)
        except CompileError as refusal:
            if self.for_short_runs() != "icarus":
                raise
            return self._without_icarus(job, refusal)

    def for_short_runs(self) -> str:
        """Icarus has X and Z, and takes no time to build."""
        return self.named or ("icarus" if is_usable("icarus") else "verilator")

    def run(self, job: Job, simulator: str) -> Verdict:
        def report(done: int) -> None:
            self.progress(done, job.samples)

        tool, dumps = backend(simulator), bool(self.waves)
        with nested_scratch_folder() if self.rtl else scratch_folder() as folder:
            if simulator == "myhdl":
                verdict: Verdict = tool.simulate(job, folder, dumps, report)
            elif self.rtl:
                from mark1_sim.own.run import run_module

                verdict = run_module(job, simulator, self.rtl, folder, dumps, report)
            else:
                from mark1_sim.simulators.verilog import build_generated, simulate

                command = build_generated(tool, job, folder, dumps)
                verdict = simulate(command, simulator, job, folder, dumps, report)
            if self.waves and (folder / "waves.dump").exists():
                target = self.waves.resolve()  # a link is followed, and not replaced
                with tempfile.TemporaryDirectory(dir=target.parent) as staging:
                    Path(shutil.move(folder / "waves.dump", staging)).replace(target)
        if verdict.match:
            return verdict
        return replace(verdict, failure=f"{verdict.failure}\nValues are raw integers.")

    def quietly(self) -> "Runner":
        """For a short extra run, which is no part of the progress."""
        return Runner(self.named, self.rtl, self.waves)

    def _in_both(self, job: Job) -> Verdict:
        """Verilator has no X or Z, so a module first passes a short run under Icarus."""
        rows = slice(FIRST_ROWS)
        short = job_of(job.machine, job.inputs[rows], job.labels[rows], 1, None, job.seed)
        first = self.quietly().run(short, "icarus")
        if not first.match:
            return first
        try:
            return self.run(job, "verilator")
        except InputError:  # Verilator refuses some Verilog that Icarus takes.
            return self.run(job, "icarus")

    def _without_icarus(self, job: Job, refusal: CompileError) -> Verdict:
        if self.named or not is_usable("verilator"):
            remedy = "give --sim verilator" if self.named else "install it, and it will be tried"
            raise InputError(f"{refusal}\n{MORE_IN_VERILATOR}: {remedy}.") from None
        try:
            verdict = self.run(job, "verilator")
        except CompileError as second:
            _, _, reasons = str(second).partition("\n")
            raise InputError(f"{refusal}\nNor does Verilator take it:\n{reasons}") from None
        unknowns = "X and Z values (Icarus cannot compile the design, and Verilator has none)"
        return replace(verdict, not_checked=(*verdict.not_checked, unknowns))
