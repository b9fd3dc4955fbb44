"""The report's charts. Their size does not grow with the data or the run."""

import numpy as np

from mark1.analysis.metrics import Metrics
from mark1.analysis.weight_history import weight_history
from mark1.common.wording import counted
from mark1.output.adaptation import Adaptation
from mark1.output.report.boundary import boundary, distances
from mark1.output.report.chart import Axis, Chart, colour, spread

MOST_STEPS = 400
MOST_LINES = 8
FEW_POINTS = 30
"""A line through no more than these shows them as dots too."""


def charts(result: Metrics) -> list[Chart]:
    machine = result.job.machine
    is_a_plane = machine.sensors == 2 and not machine.frames
    wanted = {
        _errors: machine.learns,
        _weights: machine.learns and machine.reads_every_weight,
        boundary: is_a_plane,
        distances: not is_a_plane,
    }
    return [chart(result) for chart, is_wanted in wanted.items() if is_wanted]


def accuracy_over_time(result: Adaptation) -> Chart:
    stretches = result.over_time
    rows = counted(result.labelled // len(stretches), "labelled row")
    chart = Chart(
        "Accuracy over time",
        Axis("row", 0, result.rows, whole=True),
        Axis("right answers, %", 0, 100),
        f"Each point is the mean of about {rows}.",
    )
    middles = [(each["first_row"] + each["last_row"]) / 2 for each in stretches]
    for key, name, number in [("frozen_accuracy", "learning off", 1), ("accuracy", "learning", 0)]:
        percents = [100 * each[key] for each in stretches]
        chart.line(middles, percents, colour(number))
        if len(stretches) <= FEW_POINTS:
            chart.dots(middles, percents, colour(number))
        chart.legend.insert(0, (name, colour(number)))
    return chart


def _errors(result: Metrics) -> Chart:
    updates = np.array(result.updates_by_epoch)
    shown = spread(len(updates), MOST_STEPS)
    chart = Chart(
        "Errors by epoch",
        Axis("epoch", 0, result.epochs + 0.5, whole=True),
        Axis("samples that caused an update", 0, 1.07 * max(updates.max(), 1), whole=True),
    )
    chart.line(shown + 1, updates[shown], colour(0))
    if len(shown) <= FEW_POINTS:
        chart.dots(shown + 1, updates[shown], colour(0))
    return chart


def _weights(result: Metrics) -> Chart:
    times, history = weight_history(result.job, spread(result.samples + 1, MOST_STEPS).tolist())
    columns = [*result.weight_names, "bias"]
    names = columns
    if result.job.machine.units > 1:
        names = [f"{label}: {column}" for label in result.classes for column in columns]
    shown = np.sort(np.argsort(-abs(history[-1]), kind="stable")[:MOST_LINES])
    chart = Chart(
        "Weights over time",
        Axis("samples presented", 0, times[-1], whole=True),
        Axis.around("weight, as the core holds it", history[:, shown]),
        f"The {len(shown)} largest of {len(names):,}." if len(shown) < len(names) else "",
    )
    for number, which in enumerate(shown):
        chart.line(times, history[:, which], colour(number))
        chart.legend.append((names[which], colour(number)))
    return chart
