"""Rosenblatt's rule: each unit that gets a sample wrong moves its weights toward the label."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mark1_golden.compiled import Loop, index, inlined
from mark1_golden.errors import InputError
from mark1_golden.fixed import Raw
from mark1_golden.neuron import (
    Constants,
    fires,
    misses_margin,
    needs_update,
    should_fire,
    update,
    weighted_sum,
)
from mark1_golden.rules.model import Batch, RuleModel, apply_update, count_update, sum_units
from mark1_golden.rules.rule import Rule


@dataclass(frozen=True, kw_only=True)
class Rosenblatt(Rule):
    """The settings of every rule whose working weights learn this way."""

    rate: Fraction = Fraction(1)
    margin: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rate <= 0 or self.rate.denominator.bit_count() != 1:
            raise InputError(f"the rate must be a positive fixed-point number, not {self.rate}")
        if self.margin is not None and self.margin < 0:
            raise InputError("the margin cannot be negative")


@dataclass(frozen=True, kw_only=True)
class Classic(Rosenblatt):
    NAME = "classic"
    TAKES_TABLES = True
    TAKES_DELAY = True

    def fingerprinted(self) -> dict[str, Any]:
        """The default rule's name is left out, as any default is."""
        return {name: value for name, value in super().fingerprinted().items() if name != "rule"}


@inlined
def rosenblatt(k: Constants, w: Raw, x: Raw, d: bool, tally: Raw) -> tuple[int, bool]:
    """The classic rule, for one unit and one sample. Returns the sum, and whether it was wrong.

    `w` holds the weights, `x` the inputs, and `d` the desired answer. `k` has the settings.
    """
    s = weighted_sum(k, w, x)  # the accumulator: s = w . x + bias
    y = fires(k, s)  # the comparator: y = s > 0
    wrong = y != d or misses_margin(k, s, d)
    if wrong:
        update(k, w, x, d, tally)  # the update unit: w += rate * x if d, else w -= rate * x
    return s, wrong


@inlined
def teach(k: Constants, weights: Raw, batch: Batch, n: int) -> None:
    """Give sample `n` to every unit."""
    if batch.delay or not batch.learn[n]:
        sum_units(k, weights, batch, n)
        decide_updates(k, batch, n, len(weights))
        apply_update(k, weights, batch, index(n - batch.delay))
        return
    for unit in range(len(weights)):
        d = should_fire(batch.labels[n], unit, len(weights))
        batch.sums[n, unit], wrong = rosenblatt(k, weights[unit], batch.inputs[n], d, batch.tally)
        if wrong:
            batch.moves[n, unit] = 1 if d else -1
            batch.updated[n] = True
    if batch.updated[n]:
        count_update(weights, batch)


@inlined
def decide_updates(k: Constants, batch: Batch, n: int, units: int) -> None:
    """Records which units sample `n` updates. For delayed updates and tables, which move later."""
    for unit in range(units if batch.learn[n] else 0):
        d = should_fire(batch.labels[n], unit, units)
        if needs_update(k, batch.sums[n, unit], d):
            batch.moves[n, unit] = 1 if d else -1
            batch.updated[n] = True


@Loop
def _classic(k: Constants, weights: Raw, batch: Batch) -> None:
    if len(weights) == 1 and not batch.delay:  # Told so, numba makes a quicker loop of it.
        for n in range(len(batch.inputs)):
            teach(k, weights, batch, n)
        return
    for n in range(index(batch.delay), len(batch.inputs)):
        teach(k, weights, batch, n)


class ClassicModel(RuleModel[Rosenblatt]):
    def _loop(self, batch: Batch) -> None:
        self._run(_classic, batch)
