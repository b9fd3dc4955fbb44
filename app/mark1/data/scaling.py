"""Between the data's units and the machine's: `input = (value - offset) * scale`.

Standard scaling makes a constant column 0, and measures each of the others:

1. Its usual distance from the median is the 90th percentile over the values that differ from it.
2. Values more than 4 usual distances away are pulled in, so a stray 9999 flattens nothing.
3. The offset is then the mean. The scale is 1 over the standard deviation, or over a third of the
   usual distance if that is larger, so a column of mostly zeros keeps its levels.
4. The scale is rounded to 8 significant bits, and the offset to about a 64th of a standard
   deviation, so that integer arithmetic on a chip gives the very same inputs.

design/sizing/standard.py takes other scales where these would lose accuracy.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mark1.common.blocks import row_blocks
from mark1.data import Scale
from mark1_golden import Format, Raw
from mark1_golden.fixed import Flags

Reals = NDArray[np.float64]

REACH = 4
"""Standard inputs are clipped this many standard deviations from their mean."""

SCALE_BITS = 8
"""Significant bits of a scale."""
OFFSET_BITS = 6
"""An offset is a multiple of about 2**-6 standard deviations."""

NOISE = 1e-14
"""Values that differ by less than this share of their size count as equal."""

_JUST_UNDER_HALF = math.nextafter(0.5, 0)


class InputLossWarning(UserWarning):
    """Values were clipped or rounded to fit the machine's inputs."""


@dataclass(frozen=True, eq=False)
class Encoded:
    """Raw inputs, and what was lost on the way to them."""

    inputs: Raw
    rounded: int
    """How many values were rounded."""
    clipped: NDArray[np.int64]
    """How many values were clipped, in each column."""
    scaling: "Scaling"
    format: Format

    @property
    def exact(self) -> bool:
        return not self.rounded and not self.clipped.any()


@dataclass(frozen=True, eq=False)
class Scaling:
    kind: Scale
    offset: Reals
    scale: Reals
    guessed: tuple[int, ...] = ()
    """The columns that were constant in training, so that their scale could not be measured."""

    @classmethod
    def none(cls, inputs: int) -> Self:
        return cls("none", np.zeros(inputs), np.ones(inputs))

    @classmethod
    def standard(cls, features: NDArray[Any]) -> Self:
        with np.errstate(over="ignore"):
            parts = [_centres_and_spreads(features.T[some]) for some in row_blocks(features.T)]
        centre, spread = np.hstack(parts)
        varies = spread > 0
        offset, scale = _offsets_and_scales(centre, np.where(varies, spread, 1))
        return cls("standard", offset, scale, tuple(np.flatnonzero(~varies).tolist()))

    def remeasured(self, columns: Flags, centre: Reals, spread: Reals) -> Self:
        """The same scaling, but with another centre and spread for these columns."""
        offset, scale = self.offset.copy(), self.scale.copy()
        offset[columns], scale[columns] = _offsets_and_scales(centre[columns], spread[columns])
        return replace(self, offset=offset, scale=scale)

    def encode(self, features: NDArray[Any], form: Format) -> Encoded:
        """Scale, round to nearest with ties away from zero, and clip."""
        inputs = np.empty(features.shape, form.dtype)
        rounded, clipped = 0, np.zeros(features.shape[1], np.int64)
        for rows in row_blocks(features):
            values = self._unrounded(features[rows], form.frac)
            if values.dtype.kind == "f":
                exact, values = values, round_half_away(values)
                rounded += int(np.count_nonzero(values != exact))
            if form.lowest <= values.min().item() and values.max().item() <= form.highest:
                inputs[rows] = values
                continue
            # A float cannot hold the top of the widest formats, but it can the next value up.
            low, high = values < form.lowest, values >= form.highest + 1
            with np.errstate(invalid="ignore"):
                inputs[rows] = values
            inputs[rows][low], inputs[rows][high] = form.lowest, form.highest
            columns = np.flatnonzero(low | high) % len(clipped)
            clipped += np.bincount(columns, minlength=len(clipped))
        return Encoded(inputs, rounded, clipped, self, form)

    def unresolved(self, features: NDArray[Any], form: Format) -> list[int]:
        """The columns with a guessed scale that vary here, but mostly by under the last bit."""
        columns = []
        for column in self.guessed:
            values = features[:, column].astype(np.float64)
            if values.min() < values.max():
                median = np.median(values)
                usual = _usual_distance(abs(values - median), abs(median) * NOISE)
                if 0 < usual <= form.real(1) / self.scale[column]:
                    columns.append(column)
        return columns

    def range_of(self, form: Format) -> Reals:
        """Two rows: each feature's lowest and highest value that is not clipped."""
        with np.errstate(over="ignore"):
            return form.real([[form.lowest], [form.highest]]) / self.scale + self.offset

    def to_data_units(self, weights: Reals) -> Reals:
        """Rows of weights, bias last, that give the same sums from the unscaled features."""
        slopes = weights[:, :-1] * self.scale
        return np.column_stack([slopes, weights[:, -1] - slopes @ self.offset])

    def to_machine_units(self, weights: Reals) -> Reals:
        slopes = weights[:, :-1]
        with np.errstate(over="ignore", invalid="ignore"):
            return np.column_stack([slopes / self.scale, weights[:, -1] + slopes @ self.offset])

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "offset": self.offset.tolist(), "scale": self.scale.tolist()}

    def _unrounded(self, block: NDArray[Any], frac: int) -> NDArray[Any]:
        """The raw inputs, before they are rounded and clipped."""
        if self.kind == "none" and not frac:
            return block if block.dtype.kind == "i" else block.astype(np.float64, copy=False)
        with np.errstate(over="ignore"):
            raw: Reals = block - self.offset
            raw *= self.scale
            raw *= 2.0**frac
        return raw


def round_half_away(values: Reals) -> Reals:
    # A whole half would carry the largest float below 0.5 up to 1.
    return np.trunc(values + np.copysign(_JUST_UNDER_HALF, values))


def _offsets_and_scales(centre: Reals, spread: Reals) -> tuple[Reals, Reals]:
    """Short binary fractions, so that integer arithmetic on a chip gives the very same inputs."""
    digits, exponent = np.frexp(1 / spread)
    scale = np.ldexp(np.rint(np.ldexp(digits, SCALE_BITS)), exponent - SCALE_BITS)
    with np.errstate(over="ignore"):
        steps = np.rint(np.ldexp(centre, exponent + OFFSET_BITS))
        offset = np.ldexp(steps, -exponent - OFFSET_BITS)
    return np.where(np.isfinite(offset), offset, centre), scale


def _centres_and_spreads(columns: NDArray[Any]) -> Reals:
    """By row of `columns`: the mean and standard deviation, once outliers are clipped."""
    values = np.array(columns, np.float64, order="C")
    middle = (values.shape[1] - 1) // 2
    median = np.partition(values, middle)[:, middle]
    values -= median[:, None]
    # Values at the median are left out, or a column of mostly zeros would have no usual size.
    # So are those that differ from it only by floating-point noise.
    noise = np.maximum(abs(median) * NOISE, 1e-290)
    usual = np.array(list(map(_usual_distance, abs(values), noise)))
    varies = usual > 0
    values /= np.where(varies, usual, 1)[:, None]
    values.clip(-REACH, REACH, out=values)
    # The mean is within one deviation of the median, so this floor keeps usual values unclipped.
    mean = values.mean(axis=1)
    spread = usual * np.maximum(values.std(axis=1, mean=mean[:, None]), 1 / (REACH - 1))
    centre = median + usual * mean
    return np.array([centre, spread])


def _usual_distance(distances: Reals, noise: float) -> float:
    """The 90th percentile of the distances above the noise, rounded down. 0 if there are none."""
    count = np.count_nonzero(distances > noise)
    if not count:
        return 0
    rank = len(distances) - count + int(0.9 * (count - 1))
    distances.partition(rank)
    return min(float(distances[rank]), 1e300)
