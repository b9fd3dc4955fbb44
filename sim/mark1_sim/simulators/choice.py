"""Chooses a simulator by how long a job will take, and says so when the wait is long.

The choice rests on an estimate, and never on a timer or on the cache, so that the same command
always runs in the same simulator.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from mark1_golden import ToolError
from mark1_golden.machine import buses_with
from mark1_sim.bench.job import Job

VERILATOR_BUILD = 8
"""Seconds. A job that takes less under Icarus is over before Verilator could start."""
VERILATOR_GAIN = 100
LONG_WAIT = 30
"""Seconds."""
# What a clock takes, in seconds, as measured on the machine of docs/performance.md:
PER_CLOCK, PER_UNIT, PER_PRODUCT = 12e-6, 6e-6, 0.8e-6
PER_BUS_CLOCK = 75e-6
"""A bus is driven from Python, under either simulator."""
NETLIST_SLOWDOWN = 20
FRAMING_CLOCKS = 200
"""For the numbers, checksums and ends of a request and its reply."""


def backend(simulator: str) -> Any:
    return import_module(f"mark1_sim.simulators.{simulator}")


def is_usable(simulator: str) -> bool:
    try:
        backend(simulator).require()
    except ToolError:
        return False
    return True


def choose(job: Job, say: Callable[[str], object], gates: bool = False) -> str:
    """`gates` is whether a netlist stands in for the core."""
    core, bench = _seconds(job, gates)
    if core > VERILATOR_BUILD and is_usable("verilator"):
        simulator, wait = "verilator", VERILATOR_BUILD + core / VERILATOR_GAIN + bench
    else:
        simulator, wait = "icarus", core + bench
        backend(simulator).require()
    if wait > LONG_WAIT:
        remedies = ["use fewer rows" if job.epochs == 1 else "give fewer --epochs"]
        if bench > LONG_WAIT:
            remedies.append("leave out --bus")
        if simulator == "icarus" and core > VERILATOR_BUILD:
            remedies.insert(0, f"install Verilator {backend('verilator').OLDEST} or later")
        say(
            f"This will take about {_duration(wait)} under {simulator.capitalize()}. "
            f"To be quicker, {', or '.join(remedies)}."
        )
    return simulator


def _seconds(job: Job, gates: bool) -> tuple[float, float]:
    """What Icarus would spend on the core, and what the bench spends on driving a bus."""
    # These load MyHDL, which a command that simulates nothing should not wait for.
    from mark1_hdl import pipeline_of
    from mark1_sim.bench.timing import clocks_per_sample

    machine = job.machine
    pipeline = pipeline_of(machine)
    clocks = job.samples * clocks_per_sample(machine) + job.updates * pipeline.update_cost
    clock = PER_CLOCK + machine.units_at_once * (PER_UNIT + machine.lane_count * PER_PRODUCT)
    if gates:
        clock *= NETLIST_SLOWDOWN
    return (clocks + _line_clocks(job)) * clock, clocks * PER_BUS_CLOCK if machine.has_bus else 0


def _line_clocks(job: Job) -> int:
    """Those in which a serial line carries the samples and their results, a bit at a time."""
    m = job.machine
    if m.bus not in buses_with("frames"):
        return 0
    sent = 2 * len(job.inputs) + len(job.test_inputs) if m.memory else job.samples
    bits = m.sensors * m.sensor_format.bits + m.units * m.result_format.bits
    return sent * (bits * 10 // 8 + FRAMING_CLOCKS)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{round(seconds, -1):.0f} seconds"
    if seconds < 100 * 60:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:,.0f} hours"
