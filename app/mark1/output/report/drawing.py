"""Draws the samples, and the regions of each class, in the plane of two features."""

from itertools import pairwise

import numpy as np

from mark1.analysis.boundary import Limits
from mark1.analysis.metrics import Metrics
from mark1.data.scaling import Reals
from mark1.model.learning import classify
from mark1.model.model import Model
from mark1.output.report.chart import COLOURS, Axis, Chart, colour, spread

MOST_DOTS = 2000
CELLS = 80


def empty_chart(result: Metrics, title: str) -> Chart:
    """An empty chart with room for the samples."""
    features = result.job.training.data.features
    points = placed(result, features[spread(len(features), MOST_DOTS)])
    remarks = [f"{len(points):,} of the samples."] if len(points) < len(features) else []
    if result.clipped["train"]:
        remarks.append("Clipped values are drawn where the core sees them.")
    if result.boundary and result.boundary.rounds:
        remarks.append("Values are rounded as in the core, since that changes an answer.")
    x, y = (Axis.around(name, along) for name, along in zip(result.columns, points.T, strict=True))
    return Chart(title, x, y, " ".join(remarks))


def placed(result: Metrics, features: Reals) -> Reals:
    """Where to draw these samples: clipped and rounded as in the core, if that matters."""
    points = features.astype(np.float64)
    if result.clipped["train"]:  # An outlier would squeeze all the others into one corner.
        limits = Limits.of(result.model)
        points = points.clip(limits.low, limits.high)
    if result.boundary and result.boundary.rounds:
        encoded, scaling = result.model.encode(points), result.model.scaling
        points = encoded.format.real(encoded.inputs) / scaling.scale + scaling.offset
    return points


def draw_samples(chart: Chart, result: Metrics) -> None:
    data = result.job.training.data
    shown = spread(len(data.features), MOST_DOTS)
    points, labels = placed(result, data.features[shown]), data.known_labels[shown]
    for number in range(len(result.classes)):
        chart.dots(points[labels == number, 0], points[labels == number, 1], colour(number))
    name_classes(chart, result)


def name_classes(chart: Chart, result: Metrics) -> None:
    if len(result.classes) <= len(COLOURS):
        chart.legend += [(str(label), colour(n)) for n, label in enumerate(result.classes)]


def flat_regions(chart: Chart, planes: Reals, fire: str) -> None:
    x, y = chart.x, chart.y
    ties_go_up = len(planes) == 1 and fire == "ge"
    if len(planes) == 1:  # The first class wins where the only sum is below zero.
        planes = np.vstack([np.zeros(3), planes])
    frame = np.array([[x.low, y.low], [x.high, y.low], [x.high, y.high], [x.low, y.high]])
    for number, plane in enumerate(planes):
        ahead = planes[number + 1 :] if ties_go_up else planes[:number]
        region = frame[:0] if (ahead == plane).all(axis=1).any() else frame
        for rival in planes:
            region = _part_above(region, plane - rival)
        if len(region):
            chart.area(region[:, 0], region[:, 1], colour(number))


def sampled_regions(chart: Chart, model: Model) -> None:
    """Asks the machine for its answer in each cell of a grid."""
    xs, ys = (np.linspace(axis.low, axis.high, CELLS + 1) for axis in (chart.x, chart.y))
    centres = np.meshgrid((xs[:-1] + xs[1:]) / 2, (ys[:-1] + ys[1:]) / 2)
    points = np.column_stack([axis.ravel() for axis in centres])
    inputs = model.encode(points).inputs
    for row, answers in enumerate(classify(model.machine, inputs).reshape(CELLS, CELLS)):
        edges = [0, *np.flatnonzero(np.diff(answers)) + 1, CELLS]
        for left, right in pairwise(edges):
            corners = xs[[left, right, right, left]], ys[[row, row, row + 1, row + 1]]
            chart.area(*corners, colour(answers[left]), kind="cell")


def _part_above(polygon: Reals, plane: Reals) -> Reals:
    """The part of a convex polygon where the plane's sum is not negative."""
    sums = polygon @ plane[:2] + plane[2]
    corners = []
    for here in range(len(polygon)):
        before = here - 1
        if (sums[before] < 0) != (sums[here] < 0):
            along = sums[before] / (sums[before] - sums[here])
            corners.append(polygon[before] + along * (polygon[here] - polygon[before]))
        if sums[here] >= 0:
            corners.append(polygon[here])
    return np.array(corners).reshape(-1, 2)
