"""The boundary after each update, as frames to step through."""

from dataclasses import dataclass, replace

import numpy as np

from mark1.analysis.metrics import Metrics
from mark1.analysis.steps import Steps
from mark1.common.wording import linear_form, printable
from mark1.data.scaling import Reals
from mark1.output.report.chart import Axis, Chart, colour, spread
from mark1.output.report.drawing import draw_samples, empty_chart, flat_regions, placed

FIRST_FRAMES, LATER_FRAMES = 30, 18
"""Each of the first updates gets a frame, and the later ones share the rest."""


@dataclass(frozen=True)
class Frame:
    chart: Chart
    caption: str


@dataclass(frozen=True)
class Animation:
    """Frames to lay over a chart of the samples."""

    chart: Chart
    frames: list[Frame]


def animation(result: Metrics) -> Animation | None:
    """The boundary after each update, if there are two features and it is flat."""
    job, machine = result.job, result.job.machine
    if machine.sensors != 2 or machine.hidden_layers or not machine.rule.LEARNS_FROM_STREAM:
        return None
    if machine.rule.NEEDS_MEMORY:
        return None
    steps = Steps.of(job) if result.step_log is None else result.step_log
    updates = [step for step in steps if (step.before != step.after).any()]
    if not updates:
        return None
    later = FIRST_FRAMES + spread(max(0, len(updates) - FIRST_FRAMES), LATER_FRAMES)
    chart = empty_chart(result, "The boundary, update by update")
    if job.basis.scaling.kind == "none":  # The bias is small, so the boundary turns about zero.
        chart.x, chart.y = _with_zero(chart.x), _with_zero(chart.y)
    draw_samples(chart, result)
    chart.caption = "Pick an update, or use the arrow keys."
    if len(steps) < result.samples:
        chart.caption += f" These are from the first {len(steps):,} samples presented."

    def frame(raw: Reals, caption: str) -> Frame:
        planes = result.model.in_data_units(machine.weight_format.real(raw))
        layer = replace(chart, marks=[])
        flat_regions(layer, planes, machine.fire)
        if len(planes) == 1:
            caption += f" The sum is now {linear_form(planes[0], result.columns, 4)}."
        return Frame(layer, caption)

    frames = [frame(updates[0].before.astype(np.float64), "Before any update.")]
    for number in [*range(min(len(updates), FIRST_FRAMES)), *later]:
        step = updates[number]
        caption = f"Update {number + 1:,} of {len(updates):,}, in epoch {step.epoch}"
        if not machine.delay:
            label, answer = (printable(result.classes[n]) for n in (step.label, step.answer))
            caption += f": row {step.row} (ringed) is class {label}, and was answered {answer}"
        frames.append(frame(step.after.astype(np.float64), f"{caption}."))
        if not machine.delay:
            point = placed(result, job.training.data.features[step.row - 1 : step.row])
            frames[-1].chart.dots(point[:, 0], point[:, 1], colour(step.label), "ring")
    return Animation(chart, frames)


def _with_zero(axis: Axis) -> Axis:
    """Unless that would squeeze the samples together."""
    room = (axis.high - axis.low) / 4
    if not axis.low - 2 * room <= 0 <= axis.high + 2 * room:
        return axis
    return replace(axis, low=min(axis.low, -room), high=max(axis.high, room))
