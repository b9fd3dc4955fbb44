"""Verifies a core's Verilog under cocotb, on any simulator that can build it."""

import pickle
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from mark1_golden import ToolError
from mark1_hdl import to_verilog
from mark1_sim.bench.job import Job, Verdict
from mark1_sim.links import TOP, link_for
from mark1_sim.simulators.cocotb_run import run_tests
from mark1_sim.simulators.disk import require_disk_space, written_whole
from mark1_tools.process import Finished

STUCK_SECONDS = 60
"""A simulation whose time stands still for this long is in a loop that has no delay."""
ENDED_EARLY = "the simulation ended before the bench did"
ENDED_BY_THE_CORE = re.compile(r"SimFailure|Verilog \$(stop|finish)|did not converge|^FATAL:", re.M)
"""What cocotb and the simulators print at a $finish, a $stop, a $fatal or a loop in the logic."""
UNKNOWN_VALUE = re.compile(r"ValueError: (Cannot|Can't) convert Logic")
"""How cocotb refuses an X or a Z to a bus model, which then ends the test."""
BENCH_MESSAGES = re.compile(
    r" *[-\d.]+ns (INFO|WARNING|ERROR|CRITICAL) .*\n( {40}.*\n)*"
    r"|^(- :0: Verilog \$finish|VCD info: ).*\n",
    re.MULTILINE,
)
"""cocotb's log, which may begin in the middle of a line of the core's, and two routine notes."""


class BuildError(ToolError):
    """The simulator refused the Verilog. The message is its own."""


def blames_verilog(compiler: Finished) -> bool:
    """Whether a compiler that failed names a line of the source, and is not itself broken."""
    return bool(re.search(r"\.\w+:\d+:", compiler.output)) and not re.search(
        r"Internal Error|[Aa]ssertion.* failed|Segmentation fault", compiler.output
    )


class Simulator(Protocol):
    def require(self) -> object:
        """Raises `MissingToolError` unless the simulator can be used."""

    def build(
        self, sources: list[str], top: str, folder: Path, waves: bool, includes: Sequence[str] = ()
    ) -> list[str]: ...


def build_generated(simulator: Simulator, job: Job, folder: Path, waves: bool) -> list[str]:
    """Returns the command that runs the simulation."""
    (folder / "core.v").write_text(to_verilog(job.machine))
    (folder / "player.v").write_text(link_for(job.machine).harness(job.machine, "mark1"))
    return simulator.build(["player.v", "core.v"], TOP, folder, waves)


def simulate(
    command: list[str],
    name: str,
    job: Job,
    folder: Path,
    waves: bool,
    progress: Callable[[int], object],
) -> Verdict:
    """Works in `folder`, and leaves `waves.dump` there if asked."""
    if not waves:
        return play(command, name, job, folder, progress)
    with written_whole(folder / "waves.dump"):
        return play([*command, "+waves"], name, job, folder, progress)


def play(
    command: list[str], name: str, job: Job, folder: Path, progress: Callable[[int], object]
) -> Verdict:
    """Run the bench in a simulation that has been built in `folder`."""
    (folder / "job").write_bytes(pickle.dumps((job, name)))
    (folder / "verdict").unlink(missing_ok=True)
    try:
        outcome = run_tests(
            command, TOP, "mark1_sim.simulators.testbench", folder, Watchdog(folder, progress)
        )
    except TimeoutError:
        return Verdict(name, f"the core hung: simulated time stood still for {STUCK_SECONDS} s")
    passed = outcome.passed == {"core_equals_model"}
    if not passed:
        require_disk_space(folder)
    if (folder / "verdict").exists():
        verdict: Verdict = pickle.loads((folder / "verdict").read_bytes())
        if passed or not verdict.match:
            return replace(verdict, printed=BENCH_MESSAGES.sub("", outcome.process.output))
    if UNKNOWN_VALUE.search(outcome.traceback):
        return Verdict(name, "an output of the core is X or Z")
    if ENDED_BY_THE_CORE.search(outcome.process.output):
        log = outcome.process.tail()
        return Verdict(name, f"{ENDED_EARLY}:\n{log}")
    log = outcome.traceback or outcome.process.tail()
    raise ToolError(f"the simulation under {name} broke down, so there is no verdict:\n{log}")


class Watchdog:
    """Passes on the bench's progress, and gives up on a simulation whose heartbeat stops."""

    def __init__(self, folder: Path, progress: Callable[[int], object]) -> None:
        self._logs, self._progress = [folder / "progress", folder / "heartbeat"], progress
        self._sizes, self._changed = [0, 0], time.monotonic()
        for log in self._logs:
            log.write_text("")

    def __call__(self) -> None:
        sizes = [log.stat().st_size for log in self._logs]
        if sizes[0] != self._sizes[0]:
            with self._logs[0].open() as log:
                log.seek(self._sizes[0])
                self._progress(int(log.read().split()[-1]))
        if sizes != self._sizes:
            self._sizes, self._changed = sizes, time.monotonic()
        elif time.monotonic() - self._changed > STUCK_SECONDS:
            raise TimeoutError
