"""Quick signs that scaling to the usual 8 bits loses something that tells the classes apart.

They only say which other scalings and formats are worth a trial, so a false alarm costs time and
nothing else. Ordinary data shows none of them.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.data.scaling import REACH, Reals, Scaling
from mark1_golden import Raw

LEVELS = 256
LEVELS_PER_UNIT = LEVELS // (2 * REACH)
LEVELS_PER_COUNT = 4
"""Whole numbers that are this many levels apart lose next to nothing by rounding."""
TOLERANCE = 0.005
"""The share of the rows that a scaling may cause to be answered wrongly."""
PARTS = 16
SHARES = np.linspace(0, 1, PARTS + 1).clip(TOLERANCE / 2, 1 - TOLERANCE / 2)
"""The quantiles that describe a column. The outermost pass over stray values."""
SQUEEZED = 4
"""A column is squeezed if most of its values would suit a scale this many times as large."""
QUARTILE = 0.6745
"""The upper quartile of a normal distribution, in standard deviations."""
MOST_CORRELATED_INPUTS = 512
"""Correlations take cubic time, so those of more inputs are not examined."""


class Columns:
    """A sample of the training rows, examined a feature at a time."""

    def __init__(self, features: NDArray[Any], labels: Raw) -> None:
        self._features, self._labels = features, labels
        self._sorted = np.array(features.T, np.float64, order="C")
        self._sorted.sort()
        self._quantiles = _distinct_quantiles(self._sorted)

    def zoomed(self, scaling: Scaling) -> Scaling | None:
        """A scaling for the bulk of each squeezed column, as when -9999 marks missing values."""
        low, median, high = self._quantiles[PARTS // 4 : PARTS : PARTS // 4]
        spread = np.minimum(median - low, high - median) / QUARTILE
        squeezed = (spread > 1e-290) & (spread * scaling.scale < 1 / SQUEEZED)
        return scaling.remeasured(squeezed, median, spread) if squeezed.any() else None

    def stretched(self, scaling: Scaling) -> Scaling | None:
        """A scaling that reaches the outer values of each column whose clipping merges classes."""
        beyond = math.ceil(2 * TOLERANCE * len(self._labels))
        ends = (self._sorted[:, [beyond, -1 - beyond]].T - scaling.offset) * scaling.scale
        columns = np.flatnonzero((abs(ends) > REACH).any(axis=0))
        columns = self._merging_classes(scaling, columns, clipped=True)
        if not columns.size:
            return None
        low, centre, high = self._quantiles[[0, PARTS // 2, -1]]
        spread = np.maximum(high - centre, centre - low) / (REACH - 1)
        chosen = np.isin(np.arange(len(spread)), columns) & (spread > 1e-290)
        return scaling.remeasured(chosen, centre, spread)

    def needs_more_bits(self, scaling: Scaling) -> bool:
        """Whether rounding merges classes, in a crowded column or between correlated ones."""
        fine = scaling.scale.min() * LEVELS_PER_UNIT >= LEVELS_PER_COUNT
        if fine and (np.rint(self._sorted) == self._sorted).all():
            return False
        levels = np.diff(self._quantiles, axis=0) * scaling.scale * LEVELS_PER_UNIT
        crowded = np.flatnonzero(((levels > 0) & (levels < 1)).any(axis=0))
        merging = self._merging_classes(scaling, crowded, clipped=False)
        return merging.size > 0 or _rounds_away_differences(self._features, self._labels, scaling)

    def _merging_classes(self, scaling: Scaling, columns: Raw, *, clipped: bool) -> Raw:
        """Those of the columns in which values that told classes apart become one input.

        Among such values, the label changes less often when they are in order than when shuffled.
        """
        if not columns.size:
            return columns
        shuffle = np.random.default_rng(0).permutation(len(self._labels))
        values, labels = self._features[:, columns][shuffle].T, self._labels[shuffle]
        scaled = (values - scaling.offset[columns, None]) * scaling.scale[columns, None]
        levels = np.floor(scaled.clip(-REACH, REACH) * LEVELS_PER_UNIT).astype(np.int16)
        in_order, shuffled = values.argsort(), levels.argsort(kind="stable")
        levels.sort()
        merged = (np.diff(levels) == 0) & ((abs(levels[:, 1:]) == LEVELS // 2) == clipped)
        changes, by_chance = (
            (merged & (np.diff(labels[order]) != 0)).sum(axis=1) for order in (in_order, shuffled)
        )
        # Few values are clipped, so weaker evidence has to do.
        noise = (1.5 if clipped else 3) * np.sqrt(changes + by_chance)
        return columns.compress(by_chance - changes > np.maximum(TOLERANCE * len(labels), noise))


def _distinct_quantiles(columns: Reals) -> Reals:
    """A row for each of SHARES, rounded towards the median. A repeated value counts once."""
    is_new = np.ones(columns.shape, np.bool_)
    is_new[:, 1:] = columns[:, 1:] != columns[:, :-1]
    counts = np.count_nonzero(is_new, axis=1)
    ranks = SHARES[:, None] * (counts - 1)
    ranks = np.where(SHARES[:, None] < 0.5, np.ceil(ranks), ranks).astype(np.int64)
    quantiles: Reals = columns[is_new][counts.cumsum() - counts + ranks]
    return quantiles


def _rounds_away_differences(features: NDArray[Any], labels: Raw, scaling: Scaling) -> bool:
    """Whether the classes differ by less than one level, between features that move together.

    Linear discriminant analysis predicts the error rate, with and without the noise of rounding.
    """
    count, inputs = features.shape
    if inputs > min(count // 2, MOST_CORRELATED_INPUTS):
        return False
    values = ((features - scaling.offset) * scaling.scale).clip(-REACH, REACH)
    members = (labels == np.flatnonzero(np.bincount(labels))[:, None]).astype(np.float64)
    sizes = members.sum(axis=1)
    means = members @ values / sizes[:, None]
    covariance = (values.T @ values - means.T * sizes @ means) / count

    def error_rate(resolution: float) -> float:
        noisy = covariance + np.eye(inputs) * resolution**2 / 12
        products = means @ np.linalg.solve(noisy, means.T)
        squared_distances = products.diagonal() + products.diagonal()[:, None] - 2 * products
        np.fill_diagonal(squared_distances, np.inf)
        nearest = squared_distances.min(axis=1).clip(0)
        return float(sizes @ [math.erfc(math.sqrt(each / 8)) / 2 for each in nearest] / count)

    level = 1 / LEVELS_PER_UNIT
    return error_rate(level) - error_rate(level / LEVELS) > TOLERANCE
