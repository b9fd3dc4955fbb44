"""`mark1 verify`: train the simulated Verilog, and compare it with the model."""

import glob
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

import click

import mark1_sim
from mark1.analysis.paper import textbook_options
from mark1.analysis.steps import Steps, check_steps, step_limit
from mark1.commands import common
from mark1.common.outputs import PathLike, check_outputs
from mark1.common.progress import progress
from mark1.common.validation import type_checked
from mark1.common.wording import counted, itemised, printable, wrapped
from mark1.data.sources import Data
from mark1.design.job import Job
from mark1.design.prepare import ModelSource, prepare
from mark1.output.result import Disagreement, Result, measurements, result_of
from mark1.output.summary import by_hand_summary
from mark1_golden import InputError
from mark1_tools.scratch import scratch_folder

SOURCE_SUFFIXES = (".v", ".sv", ".vh", ".svh", ".vhd", ".vhdl", ".hex", ".mem")
MOST_PRINTED_LINES = 20


@dataclass(frozen=True, eq=False, repr=False)
class Match(Result):
    """The hardware agreed with the model. Figures are simulated, except for `not_checked`."""

    KEYS: ClassVar[tuple[str, ...]] = (
        "match",
        "simulator",
        "cycles",
        "not_checked",
        "checked_on_copy",
        *Result.KEYS,
    )

    simulator: str
    cycles: int
    not_checked: list[str]
    checked_on_copy: list[str]
    compared: list[str]
    """What the ports of a user's or a minimal core let the bench compare. Empty for a full core."""
    printed: list[str]
    """The lines that a user's module printed, after the simulator's warnings about it."""
    timed_samples: int | None
    """How many samples `cycles` were counted for, if not for all."""
    match: Literal[True] = True

    def to_json(self) -> dict[str, Any]:
        of_module = {"compared": self.compared, "printed": self.printed}
        timed = {"timed_samples": self.timed_samples} if self.timed_samples else {}
        return super().to_json() | (of_module if self.compared else {}) | timed

    def summary(self) -> list[tuple[str, str]]:
        samples = counted(self.timed_samples or self.samples, "sample")
        work = f"{samples} in {counted(self.cycles, 'clock')}"
        verdict = f"matches the model: {work}, simulated by {self.simulator}"
        verdict += itemised("compared", self.compared)
        verdict += itemised("checked on a copy that starts near its limits", self.checked_on_copy)
        verdict += itemised("not checked", self.not_checked)
        if self.compared:
            verdict += "\nAny figure above for which the module has no port is the model's."
        return [*super().summary(), *_printed_summary(self.printed), ("hardware", verdict)]


@dataclass(frozen=True, eq=False, repr=False)
class Mismatch(Disagreement):
    KEYS: ClassVar[tuple[str, ...]] = Match.KEYS

    simulator: str
    slips: list[str]
    """Common slips, each of which would give exactly the behaviour seen."""
    printed: list[str]

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"slips": self.slips, "printed": self.printed}

    def summary(self) -> list[tuple[str, str]]:
        verdict = f"DOES NOT MATCH the model, simulated by {self.simulator}"
        rows = [*by_hand_summary(self), *_printed_summary(self.printed), ("hardware", verdict)]
        return [*super().summary(), *rows]


def _printed_summary(lines: list[str]) -> list[tuple[str, str]]:
    shown = [printable(line.expandtabs()) for line in lines[:MOST_PRINTED_LINES]]
    if hidden := len(lines) - len(shown):
        shown.append(f"and {counted(hidden, 'more line')}, which --json has")
    return [("printed", "\n".join(shown))] if lines else []


@type_checked
def verify(
    data: Data,
    *,
    test: Data | None = None,
    model: ModelSource | None = None,
    sim: str | None = None,
    rtl: PathLike | Sequence[Any] | None = None,
    top: str | None = None,
    netlist: bool = False,
    waves: PathLike | None = None,
    report: PathLike | None = None,
    steps: bool = False,
    **options: Any,
) -> Match | Mismatch:
    """Size a core, train its Verilog in a simulator and compare it with the model at every sample.

    The keywords are the command line's options.
    """
    if sim not in (None, *mark1_sim.SIMULATORS):
        raise InputError(f"--sim must be one of {', '.join(mark1_sim.SIMULATORS)}, not {sim!r}")
    files = _files(rtl, top)
    if netlist and (files or sim == "myhdl"):
        raise InputError(
            "--netlist simulates a freshly synthesised core, so it "
            "cannot go with --rtl or --sim myhdl"
        )
    check_outputs([waves, report], sources=[data, test, model, *files])
    job = prepare(data, test=test, model=model, **options)
    if steps:
        check_steps(job.machine)
    with _gates(job) if netlist else nullcontext(files) as sources:
        own = mark1_sim.Rtl(sources, top, report is not None, netlist) if sources else None
        try:
            verdict = _simulate(job, sim, own, waves, steps)
        except mark1_sim.PortError as error:
            if advice := textbook_options(job):
                raise InputError(f"{error}\n{wrapped(advice)}") from None
            raise
    if waves is not None:
        from mark1_sim.viewer_layout import write_layout

        write_layout(Path(waves), job.machine, verdict.simulator, is_generated=not own)
    result = _result(job, verdict, list(verdict.compared) if files or job.machine.minimal else [])
    if steps:
        result = replace(result, step_log=Steps.of(job).measured_as(verdict.observed))
    if report is not None:
        from mark1.output.report import write_report

        figures = result if result.match else result_of(job)
        seen = (verdict.waves or {}) if files else None
        write_report(report, figures, match=result.match, failure=verdict.failure, own_waves=seen)
    return result


def _files(rtl: PathLike | Sequence[Any] | None, top: str | None) -> tuple[Path, ...]:
    given = [rtl] if isinstance(rtl, str | os.PathLike) else rtl or []
    if rtl is not None and not given:
        raise InputError("rtl is an empty list, so there is no Verilog to check")
    if top is not None and not given:
        raise InputError("--top names a module in your own Verilog, so it needs --rtl")
    files: list[Path] = []
    for file in given:
        if not isinstance(file, str | os.PathLike):
            raise InputError(f"rtl must be a path or a list of paths, not a list with {file!r}")
        if Path(file).is_dir():
            raise InputError(f"{file} is a folder. For its files, give --rtl {Path(file, '*.v')}")
        matches = [file] if Path(file).exists() else sorted(glob.glob(os.fspath(file)))  # noqa: PTH207
        if not (found := [path for path in map(Path, matches) if not path.is_dir()]):
            raise InputError(f"--rtl {file}: there is no such file")
        files += found
    return tuple(files)


@contextmanager
def _gates(job: Job) -> Iterator[tuple[Path, ...]]:
    from mark1_fpga.flow.netlist import gate_level
    from mark1_hdl import to_verilog

    with scratch_folder() as folder:
        path = folder / "netlist.v"
        path.write_text(gate_level(to_verilog(job.machine), "mark1"))
        yield (path,)


def _simulate(
    job: Job, sim: str | None, rtl: mark1_sim.Rtl | None, waves: PathLike | None, steps: bool
) -> mark1_sim.Verdict:
    with progress("simulating", len(job.training.labels) * job.options.epoch_limit) as bar:
        return mark1_sim.verify(
            job.machine,
            job.training.inputs,
            job.training.labels,
            epochs=job.options.epoch_limit,
            test_inputs=None if job.test is None else job.test.inputs,
            simulator=sim,
            rtl=rtl,
            waves=None if waves is None else Path(waves),
            seed=job.options.seed,
            steps=step_limit(job.machine) if steps else 0,
            progress=bar.reach,
            say=bar.announce,
        )


def _result(job: Job, verdict: mark1_sim.Verdict, compared: list[str]) -> Match | Mismatch:
    printed = verdict.printed.splitlines()
    if not verdict.match:
        return Mismatch(job, str(verdict.failure), verdict.simulator, list(verdict.slips), printed)
    assert verdict.cycles is not None
    scope = list(verdict.not_checked), list(verdict.checked_on_copy), compared, printed
    figures = *measurements(job, verdict), verdict.simulator, verdict.cycles
    return Match(job, *figures, *scope, verdict.timed_samples)


@common.command("verify", "test report steps waves rtl label drop rule frame tables serial bus")
@click.argument("data")
@click.option(
    "--sim",
    type=click.Choice(list(mark1_sim.SIMULATORS)),
    help="The simulator. Default: icarus, or verilator for a long run. myhdl needs no tool.",
)
@click.option(
    "--rtl",
    metavar="FILE",
    multiple=True,
    help="Check your own Verilog, SystemVerilog or VHDL, in one file or several.",
)
@click.option(
    "--top", metavar="NAME", help="With --rtl: the top module. Default: found by its ports."
)
@click.option("--netlist", is_flag=True, help="Check the core as iCE40 cells, after synthesis.")
@click.option(
    "--waves", metavar="FILE", help="Write the waveform as VCD, and a GTKWave layout beside it."
)
@common.steps_option
@common.training_options
def command(data: str, rtl: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Train the simulated Verilog and compare it with the model."""
    # A shell turns --rtl src/*.v into one value of the option and several more arguments.
    arguments = [data, *click.get_current_context().args]
    data, *more = sorted(arguments, key=lambda name: name.lower().endswith(SOURCE_SUFFIXES))
    if more and not rtl:
        raise click.UsageError(f"Got an extra argument ({more[0]}). Your own design follows --rtl.")
    common.show_verdict(verify(data, rtl=(*rtl, *more) or None, **options), as_json)


command.allow_extra_args = True
