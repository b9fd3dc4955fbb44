"""A timing diagram of the core's first update, or of the user's own module."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from mark1.design.job import Job
from mark1_hdl.buses.layout import split
from mark1_sim.bench.job import Waves
from mark1_sim.waveform import waveform_of_update

WIDTH, HEIGHT = 840, 16
"""The size of one signal's trace, in pixels."""
MOST_WEIGHTS = 4096
"""MyHDL's simulator takes too long over a larger core."""
MOST_FIELDS = 4
NUMBERS = ("_label", "_class", "_unit", "_value", "sum", "bias")
"""How the names of signals that are drawn as numbers end."""
DIGIT = 6.5
"""The width of one, in pixels."""


@dataclass(frozen=True)
class Trace:
    name: str
    path: str
    labels: list[tuple[float, str]]
    """A bus's values, each with the place to write it."""


def waveform(job: Job) -> list[Trace]:
    """Empty if there is no update to show."""
    machine = job.machine
    if machine.units * (machine.inputs + 1) > MOST_WEIGHTS or machine.frames:
        return []
    return traces_of(job, waveform_of_update(machine, job.training.inputs, job.training.labels))


def traces_of(job: Job, waves: Waves) -> list[Trace]:
    """A packed port gets a line for each of its first few inputs or sums."""
    machine = job.machine
    packed = {
        "sample_data": (
            "input" if machine.port_beats == 1 else "lane",
            machine.sensor_format,
            machine.port_lanes,
        ),
        "result_sums": ("sum", machine.result_format, machine.units),
    }
    signals: Waves = {}
    for port, values in waves.items():
        if port not in packed:
            signals[port] = values
            continue
        name, form, count = packed[port]
        for n in range(min(count, MOST_FIELDS)):
            signals[f"{name} {n}"] = [v if v is None else split(v, form, count)[n] for v in values]
    return _traces(signals)


def _traces(signals: Mapping[str, Sequence[int | None]]) -> list[Trace]:
    if not signals:
        return []
    clocks = len(next(iter(signals.values())))
    clock = _trace("clock", np.tile([1, 0], clocks).tolist())
    return [clock, *(_trace(name, values) for name, values in signals.items())]


def _trace(name: str, values: Sequence[int | None]) -> Trace:
    is_number = name.endswith(NUMBERS) or name[-1].isdigit()
    is_bus = is_number or not set(values) <= {0, 1}
    path, labels, start = "", [], 0.0
    for value, run in groupby(values):
        end = start + WIDTH * len(list(run)) / len(values)
        if is_bus:
            middle, left, right = HEIGHT // 2, start + 2, end - 2
            path += f"M{start:.1f},{middle}L{left:.1f},0H{right:.1f}L{end:.1f},{middle}"
            path += f"L{right:.1f},{HEIGHT}H{left:.1f}Z"
            text = "X" if value is None else str(value)
            fits = DIGIT * len(text) <= end - start
            labels.append((round((start + end) / 2, 1), text if fits else "…"))
        else:
            path += f"{'L' if path else 'M'}{start:.1f},{0 if value else HEIGHT}H{end:.1f}"
        start = end
    return Trace(name, path, labels)
