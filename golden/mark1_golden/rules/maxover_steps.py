"""Maxover's arithmetic.

A pattern is p = (2d - 1) * (x, 1), J is a unit's weights with its bias, and h = J . p. The step is

    J += p + g * J,    g = (A * N - h) / (|J|^2 - A * h) if h < 0, else 0,

where N is the largest |p|^2. This is the paper's step with J multiplied through by A, for patterns
rescaled to have |p|^2 = A at most, so that it works alike at any scale. The term g * J makes |J|
grow at every step, so a limit on |J| ends the run even where the data cannot be learned.

In plain Python these functions are exact at any width, because they take each value as an `int`.
Those that square a weight are compiled only where an int64 is known to hold every result.
"""

from typing import NamedTuple

import numpy as np

from mark1_golden.compiled import Loop, inlined
from mark1_golden.fixed import Raw
from mark1_golden.neuron import Constants

A = 8
G_FRAC = 20
# In units of N:
START = A**3
"""|J|^2 at the start, as in the paper, to within a factor of two."""
LIMIT = 1 << 16
"""A unit that still has a pattern wrong gives up when |J|^2 gets here."""
STABLE = 16
"""The margin is final when every h gets here."""

NEVER = (1 << 63) - 1
"""The rank of a pattern that may not be picked."""
SATURATIONS, PEAK, GAVE_UP = TALLIES = range(3)


class Patterns(NamedTuple):
    """What the loops read, and arrays for their results."""

    columns: Raw
    """By input and sample, so that many samples' sums grow side by side."""
    signs: Raw
    """By unit and sample: 1 where the unit should fire, and else -1."""
    for_margin: bool
    picked: Raw
    """By unit: the sample to move toward, or -1."""
    tally: Raw


def largest_square(k: Constants, p: Patterns, input_bits: int) -> int:
    """N, the largest |p|^2, in the weights' format."""
    fits = 2 * input_bits + len(p.columns).bit_length() < 64
    squares = sum(column.astype(np.int64 if fits else object) ** 2 for column in p.columns)
    return k.gain**2 * (int(np.max(squares)) + k.one**2)


def fits_int64(n: int, epochs: int) -> bool:
    """The widest value is g's dividend, or |J|^2, which past LIMIT grows by 2h + N at a step."""
    return n * ((1 << G_FRAC + 9) + (2 * STABLE + 1) * epochs) < 1 << 62


def start(k: Constants, p: Patterns, weights: Raw, n: int) -> None:
    """J is the sum of all patterns, or the first if that is zero, scaled to match START."""
    weights[:] = 0
    _add_patterns.sized(p.columns.size * len(weights))(k, p, weights)
    for w, signs in zip(weights, p.signs, strict=True):
        while _length(w) >= 2 * START * n:
            _move(k, p, w, -(1 << G_FRAC - 1), 0, 0)
        clipped = 0
        while 2 * _length(w) < START * n and not clipped:
            clipped = _move(k, p, w, 1 << G_FRAC, 0, 0 if _length(w) else int(signs[0]))


def run_epochs(
    k: Constants, p: Patterns, weights: Raw, n: int, most: int, narrow: bool
) -> tuple[Raw, list[int]]:
    """Up to `most` epochs: their sums, by epoch, unit and sample, and the steps of each."""
    work = p.columns.size * len(weights)
    sums, steps = np.empty((most, *p.signs.shape), np.int64), np.zeros(most, np.int64)
    if not narrow:
        _survey_loop.sized(work)(k, p, weights, sums[0])
        return sums[:1], [_step_all(k, p, weights, n, sums[0])]
    ran = _epochs.sized(work * most)(k, p, weights, n, sums, steps)
    return sums[:ran], steps[:ran].tolist()


@inlined
def _length(w: Raw) -> int:
    """|J|^2."""
    total = 0
    for i in range(len(w)):
        total += int(w[i]) * int(w[i])
    return total


@inlined
def _move(k: Constants, p: Patterns, w: Raw, g: int, row: int, sign: int) -> int:
    """J += g * J + sign * (x, 1), each weight rounded once. Returns how many saturated."""
    clipped = peak = 0
    for i in range(len(w)):
        old, x = int(w[i]), int(p.columns[i, row]) if i < len(p.columns) else k.one
        growth = (abs(g * old) + (1 << G_FRAC - 1)) >> G_FRAC
        wanted = old + (growth if g * old >= 0 else -growth) + sign * k.gain * x
        w[i] = moved = min(max(wanted, k.lowest), k.highest)
        clipped += moved != wanted
        peak = max(peak, abs(moved))
    p.tally[SATURATIONS] += clipped
    p.tally[PEAK] = max(p.tally[PEAK], peak)
    return clipped


@Loop
def _add_patterns(k: Constants, p: Patterns, weights: Raw) -> None:
    for unit in range(len(weights)):
        for row in range(p.signs.shape[1]):
            _move(k, p, weights[unit], 0, row, int(p.signs[unit, row]))


@inlined
def _survey(k: Constants, p: Patterns, weights: Raw, sums: Raw) -> None:
    """Sums every sample in every unit, and picks one for each."""
    for unit in range(len(weights)):
        totals, bias = sums[unit], weights[unit, len(p.columns)] * k.one
        for row in range(len(totals)):
            totals[row] = bias
        for i in range(len(p.columns)):
            weight, column = weights[unit, i], p.columns[i]
            for row in range(len(totals)):
                totals[row] += weight * column[row]
        p.picked[unit] = _pick(p.signs[unit], totals, p.for_margin)


_survey_loop = Loop(_survey)


@inlined
def _pick(signs: Raw, sums: Raw, for_margin: bool) -> int:
    """The least stable pattern, or else the wrong one that is nearest to right: the first such."""
    best = NEVER
    for row in range(len(sums)):
        best = min(best, _rank(signs[row] * sums[row], for_margin))
    for row in range(len(sums) if best < NEVER else 0):
        if _rank(signs[row] * sums[row], for_margin) == best:
            return row
    return -1


@inlined
def _rank(stability: int, for_margin: bool) -> int:
    if for_margin:
        return stability
    return -stability if stability <= 0 else NEVER


@inlined
def _step_all(k: Constants, p: Patterns, weights: Raw, n: int, sums: Raw) -> int:
    """Returns how many units moved."""
    p.tally[GAVE_UP] = steps = 0
    for unit in range(len(weights)):
        w, row = weights[unit], int(p.picked[unit])
        sign = int(p.signs[unit, row])
        h, length = sign * int(sums[unit, row]) * k.gain, _length(w)
        if row < 0 or h >= STABLE * n:
            continue
        if h <= 0 and length >= LIMIT * n:
            p.tally[GAVE_UP] = 1
            continue
        g = ((A * n - h) << G_FRAC) // (length - A * h) if h < 0 else 0
        _move(k, p, w, min(g, (1 << G_FRAC) - 1), row, sign)
        steps += 1
    return steps


@Loop
def _epochs(k: Constants, p: Patterns, weights: Raw, n: int, sums: Raw, steps: Raw) -> int:
    """Returns how many epochs ran. It stops after one in which no unit moves."""
    for epoch in range(len(steps)):
        _survey(k, p, weights, sums[epoch])
        steps[epoch] = _step_all(k, p, weights, n, sums[epoch])
        if not steps[epoch]:
            return epoch + 1
    return len(steps)
