"""One output unit's arithmetic, on raw integers. `w` is its weights, with the bias last."""

from typing import NamedTuple

from mark1_golden.compiled import inlined, narrow, narrow_shift
from mark1_golden.fixed import Raw

UPDATES, SATURATIONS, PEAK = TALLIES = range(3)
"""The places in a tally."""


class Constants(NamedTuple):
    """A machine's description as plain integers, which a compiled loop can read."""

    one: int
    fires_on_zero: bool
    has_margin: bool
    margin: int
    gain: int
    gain_frac: int
    bias_step: int
    lowest: int
    highest: int


@inlined
def weighted_sum(k: Constants, w: Raw, x: Raw) -> int:
    s = narrow(w, w[len(x)] * k.one)
    for i in range(len(x)):
        s = narrow(w, s + w[i] * x[i])
    return s


@inlined
def fires(k: Constants, s: int) -> bool:
    return s >= 0 if k.fires_on_zero else s > 0


@inlined
def should_fire(label: int, unit: int, units: int) -> bool:
    """The label `d` as one unit sees it: its own class against the rest."""
    return label == (1 if units == 1 else unit)


@inlined
def misses_margin(k: Constants, s: int, d: bool) -> bool:
    return k.has_margin and (s if d else -s) <= k.margin


@inlined
def needs_update(k: Constants, s: int, d: bool) -> bool:
    return fires(k, s) != d or misses_margin(k, s, d)


@inlined
def step(k: Constants, x: int, shift: int = 0, w: Raw | None = None) -> int:
    """rate * x / 2**shift in the weights' format, rounded to nearest with ties away from zero.

    `w` only tells numba how narrow the arithmetic can be.
    """
    places = k.gain_frac + shift
    magnitude = narrow_shift(w, abs(narrow(w, x * k.gain)) + (1 << places >> 1), places)
    return -magnitude if x < 0 else magnitude


@inlined
def update(k: Constants, w: Raw, x: Raw, up: bool, tally: Raw, shift: int = 0) -> None:
    """Move each weight by its step. The tally counts saturations, and keeps the largest weight."""
    saturations, peak = _move(k, w, len(x), k.bias_step >> shift, up)
    for i in range(len(x)):
        saturated, size = _move(k, w, i, step(k, int(x[i]), shift, w), up)
        saturations, peak = narrow(w, saturations + saturated), max(peak, size)
    tally[SATURATIONS] += saturations
    tally[PEAK] = max(tally[PEAK], peak)


@inlined
def _move(k: Constants, w: Raw, i: int, by: int, up: bool) -> tuple[int, int]:
    wanted = narrow(w, w[i] + by if up else w[i] - by)
    w[i] = weight = min(max(wanted, narrow(w, k.lowest)), narrow(w, k.highest))
    return narrow(w, 1 if weight != wanted else 0), narrow(w, abs(weight))
