"""The boundary between the classes, as training left it."""

import numpy as np

from mark1.analysis.metrics import Metrics
from mark1.model.model import scores
from mark1.output.report.chart import Axis, Chart, colour, spread
from mark1.output.report.drawing import (
    draw_samples,
    empty_chart,
    flat_regions,
    name_classes,
    sampled_regions,
)
from mark1_golden.trace import leads_of

MOST_DISTANCES = 600


def distances(result: Metrics) -> Chart:
    """For any number of features: each sample's sum, in a band for its class."""
    training, machine = result.job.training, result.model.machine
    shown = spread(len(training.labels), MOST_DISTANCES)
    sums, labels = scores(machine, training.scaled[shown]), training.labels[shown]
    title, caption = "sum", "The boundary is the line at 0."
    across = sums[:, 0]
    if machine.units > 1:
        across = leads_of(sums, labels)
        title, caption = "own class's sum, less the best other's", "Those left of 0 are wrong."
    if len(shown) < len(training.labels):
        caption += f" {len(shown):,} of the samples."
    bands = Axis("class number", -0.5, machine.classes - 0.5, whole=True)
    chart = Chart("Distance from the boundary", Axis.around(title, [*across, 0]), bands, caption)
    chart.line([0, 0], [bands.low, bands.high], "#566070")
    for number in np.unique(labels):
        own = across[labels == number]
        chart.dots(
            own, number + np.linspace(-0.35, 0.35, len(own) + 2)[1:-1], colour(number), "specks"
        )
    name_classes(chart, result)
    return chart


def boundary(result: Metrics) -> Chart:
    chart, machine = empty_chart(result, "Decision boundary"), result.job.machine
    if machine.hidden_layers or result.votes is not None:
        sampled_regions(chart, result.model)
    else:
        flat_regions(chart, result.model.weights, machine.fire)
    draw_samples(chart, result)
    return chart
