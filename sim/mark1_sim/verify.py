"""Trains a simulated core and compares it with the model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mark1_golden import InputError, Machine, Raw, model_of
from mark1_golden.fixed import Flags
from mark1_sim.bench.job import Job, Own, Rtl, Verdict, job_of
from mark1_sim.bench.long_run import in_two_parts
from mark1_sim.simulators.choice import backend
from mark1_sim.simulators.runner import Runner

SIMULATORS = ("icarus", "verilator", "myhdl")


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
    runner = Runner(simulator, own, waves, progress, say)
    run = machine, inputs, labels, epochs, test_inputs, seed
    if own or not (parts := in_two_parts(*run)):
        job = replace(job_of(*run), steps=steps)
        verdict = _check(runner, for_least_ports(job, bool(own)) if machine.minimal else job)
    elif not (copy := _check(runner, replace(parts.without_layer, steps=steps))).match:
        verdict = replace(copy, failure=f"in a copy without the frame layer, {copy.failure}")
    else:
        whole = runner.check(parts.whole_core)
        verdict = parts.verdict(whole, copy) if whole.match else whole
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
    runner = Runner(simulator, progress=progress, say=say)
    return runner.check(replace(job, updates=int(learn.sum()) // 4))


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


def late_job(job: Job, verdict: Verdict) -> Job | None:
    """States that take too long to reach are tested on a copy whose reset values are near them."""
    machine = job.machine
    if not (_missed_states(job, verdict) and (aged := machine.rule.near_limits(machine))):
        return None
    init, rule = aged
    return replace(job, machine=replace(machine, init=init, rule=rule), near_limits=True)


def _missed_states(job: Job, verdict: Verdict) -> list[str]:
    return [name for name in model_of(job.machine).late_states() if name in verdict.not_checked]


def _check(runner: Runner, job: Job) -> Verdict:
    """A generated core that passes is then checked in the states that the job did not reach."""
    verdict = runner.check(job)
    if runner.rtl or not verdict.match or not (late := late_job(job, verdict)):
        return verdict
    simulator = runner.for_short_runs()
    second = Runner(simulator).run(late, simulator)
    if not second.match:
        second = runner.quietly().run(late, simulator) if runner.waves else second
        return replace(second, failure=f"in a copy that starts near its limits, {second.failure}")
    reached = tuple(name for name in _missed_states(job, verdict) if name not in second.not_checked)
    left = tuple(name for name in verdict.not_checked if name not in reached)
    return replace(verdict, not_checked=left, checked_on_copy=reached)
