"""Trains a simulated core and compares it with the model."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from mark1_golden import InputError, Machine, Raw, model_of
from mark1_golden.fixed import Flags
from mark1_sim.bench.job import CompileError, Job, Own, Rtl, Verdict, job_of
from mark1_sim.bench.long_run import in_two_parts
from mark1_sim.own.data_files import nested_scratch_folder
from mark1_sim.simulators.choice import backend, choose, is_usable
from mark1_tools.scratch import scratch_folder

SIMULATORS = ("icarus", "verilator", "myhdl")
FIRST_ROWS = 32
"""How many rows Icarus plays to look for X and Z, before a long run goes to Verilator."""
MORE_IN_VERILATOR = "That is from Icarus. Verilator takes more SystemVerilog"


def verify(
    machine: Machine,
    inputs: Raw,
    labels: Raw,
    *,
    epochs: int,
    test_inputs: Raw | None = None,
    simulator: str | None = "icarus",
    rtl: Rtl | Path | None = None,
    waves: Path | None = None,
    seed: int = 0,
    steps: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
    say: Callable[[str], object] = lambda text: None,
) -> Verdict:
    """`inputs` are raw and in training order. `rtl` stands in for the generated Verilog.

    If `simulator` is None, the length of the run chooses one, and `say` is told of a long wait.
    """
    _check_request(machine, simulator, rtl, waves)
    own = Rtl((rtl,)) if isinstance(rtl, Path) else rtl
    run = machine, inputs, labels, epochs, test_inputs, seed
    check = partial(_check, simulator=simulator, own=own, waves=waves, progress=progress, say=say)
    if own or not (parts := in_two_parts(*run)):
        job = replace(job_of(*run), steps=steps)
        return check(for_least_ports(job, bool(own)) if machine.minimal else job)
    copy = check(replace(parts.without_layer, steps=steps))
    if not copy.match:
        return replace(copy, failure=f"in a copy without the frame layer, {copy.failure}")
    whole = check(parts.whole_core, late_states=False)
    return parts.verdict(whole, copy) if whole.match else whole


def _check(
    job: Job,
    *,
    simulator: str | None,
    own: Rtl | None,
    waves: Path | None,
    progress: Callable[[int, int], object],
    say: Callable[[str], object],
    late_states: bool = True,
) -> Verdict:
    def report(done: int) -> None:
        progress(done, job.samples)

    chosen = simulator or choose(job, say, gates=bool(own and own.gates))
    # Unless the simulator was named, all that is short goes to Icarus, which has X and no build.
    for_short_runs = "icarus" if not simulator and is_usable("icarus") else chosen
    try:
        if own and for_short_runs != chosen:
            verdict = _in_both(job, own, waves, report)
        else:
            verdict = _run(job, chosen, own, waves, report)
    except CompileError as refusal:
        if for_short_runs != "icarus":
            raise
        if simulator or not is_usable("verilator"):
            remedy = "give --sim verilator" if simulator else "install it, and it will be tried"
            raise InputError(f"{refusal}\n{MORE_IN_VERILATOR}: {remedy}.") from None
        verdict = _without_icarus(job, own, waves, report, refusal)
    if verdict.match and late_states and not own:
        verdict = _with_late_states(verdict, job, for_short_runs, waves)
    if verdict.match:
        return verdict
    hint = f"The waveform is in {waves}." if waves else "For the waveform, add --waves FILE.vcd."
    return replace(verdict, failure=f"{verdict.failure} {hint}")


def follow(
    machine: Machine,
    inputs: Raw,
    labels: Raw,
    learn: Flags,
    *,
    test_inputs: Raw,
    simulator: str | None = "icarus",
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
    say: Callable[[str], object] = lambda text: None,
) -> Verdict:
    """Classify `test_inputs` after reset, then play `inputs` once, learning where `learn` says."""
    _check_request(machine, simulator, None, None)
    if machine.minimal:
        raise InputError("a --minimal core learns from every sample, so it cannot follow a log")
    samples = len(test_inputs) + len(inputs)
    job = Job(machine, inputs, labels, 1, test_inputs, seed, samples, learn=learn)
    simulator = simulator or choose(replace(job, updates=int(learn.sum()) // 4), say)
    return _run(job, simulator, report=lambda done: progress(done, samples))


def _check_request(
    machine: Machine, simulator: str | None, rtl: Rtl | Path | None, waves: Path | None
) -> None:
    if simulator not in (None, *SIMULATORS):
        raise InputError(f"the simulator must be one of {', '.join(SIMULATORS)}, not {simulator!r}")
    if rtl and simulator == "myhdl":
        raise InputError("MyHDL's simulator cannot run Verilog. Use --rtl with --sim icarus.")
    if machine.has_bus and simulator == "myhdl":
        raise InputError(f"the bench for --bus {machine.bus} needs cocotb. Use --sim icarus.")
    if waves and waves.suffix.lower() != ".vcd":
        raise InputError(f"waveforms are written as VCD, so {waves.name} should end in .vcd")
    if simulator and simulator != "myhdl":
        backend(simulator).require()


def for_least_ports(job: Job, has_rtl: bool) -> Job:
    """A minimal core is checked as a user's module is, and a user's module may have more ports."""
    from mark1_hdl.ports import MINIMAL_PORTS, core_ports, with_all_ports

    full = with_all_ports(job.machine)
    if has_rtl:
        return replace(job, machine=full)
    absent = frozenset(port.name for port in core_ports(full)).difference(MINIMAL_PORTS)
    return replace(job, absent=absent, own=Own((), drawn=False))


def _in_both(job: Job, rtl: Rtl, waves: Path | None, report: Callable[[int], object]) -> Verdict:
    """Verilator has no X or Z, so a module passes a short run under Icarus before its long one."""
    rows = slice(FIRST_ROWS)
    short = job_of(job.machine, job.inputs[rows], job.labels[rows], 1, None, job.seed)
    first = _run(short, "icarus", rtl, waves)
    if not first.match:
        return first
    try:
        return _run(job, "verilator", rtl, waves, report)
    except InputError:  # Verilator refuses some Verilog that Icarus takes.
        return _run(job, "icarus", rtl, waves, report)


def _without_icarus(
    job: Job,
    rtl: Rtl | None,
    waves: Path | None,
    report: Callable[[int], object],
    refusal: Exception,
) -> Verdict:
    try:
        verdict = _run(job, "verilator", rtl, waves, report)
    except CompileError as second:
        _, _, reasons = str(second).partition("\n")
        raise InputError(f"{refusal}\nNor does Verilator take it:\n{reasons}") from None
    unknowns = "X and Z values (Icarus cannot compile the design, and Verilator has none)"
    return replace(verdict, not_checked=(*verdict.not_checked, unknowns))


def late_job(job: Job, verdict: Verdict) -> Job | None:
    """States that take too long to reach are tested on a copy whose reset values are near them."""
    machine = job.machine
    if not (_missed_states(job, verdict) and (aged := machine.rule.near_limits(machine))):
        return None
    init, rule = aged
    return replace(job, machine=replace(machine, init=init, rule=rule), near_limits=True)


def _missed_states(job: Job, verdict: Verdict) -> list[str]:
    return [name for name in model_of(job.machine).late_states() if name in verdict.not_checked]


def _with_late_states(verdict: Verdict, job: Job, simulator: str, waves: Path | None) -> Verdict:
    if not (late := late_job(job, verdict)):
        return verdict
    second = _run(late, simulator)
    if not second.match:
        second = _run(late, simulator, waves=waves) if waves else second
        return replace(second, failure=f"in a copy that starts near its limits, {second.failure}")
    reached = tuple(name for name in _missed_states(job, verdict) if name not in second.not_checked)
    left = tuple(name for name in verdict.not_checked if name not in reached)
    return replace(verdict, not_checked=left, checked_on_copy=reached)


def _run(
    job: Job,
    simulator: str,
    rtl: Rtl | None = None,
    waves: Path | None = None,
    report: Callable[[int], object] = lambda done: None,
) -> Verdict:
    tool = backend(simulator)
    with nested_scratch_folder() if rtl else scratch_folder() as folder:
        if simulator == "myhdl":
            verdict: Verdict = tool.simulate(job, folder, bool(waves), report)
        elif rtl:
            from mark1_sim.own.run import run_module

            verdict = run_module(job, simulator, rtl, folder, bool(waves), report)
        else:
            from mark1_sim.simulators.verilog import build_generated, simulate

            command = build_generated(tool, job, folder, bool(waves))
            verdict = simulate(command, simulator, job, folder, bool(waves), report)
        if waves and (folder / "waves.dump").exists():
            target = waves.resolve()  # a link is followed, and not replaced
            with tempfile.TemporaryDirectory(dir=target.parent) as staging:
                Path(shutil.move(folder / "waves.dump", staging)).replace(target)
    if verdict.match:
        return verdict
    return replace(verdict, failure=f"{verdict.failure}\nValues are raw integers.")
