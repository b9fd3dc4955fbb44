"""The decision boundary in the data's units, printed so that it gives the core's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mark1.common.blocks import row_blocks
from mark1.common.wording import number
from mark1.data.scaling import Reals, round_half_away
from mark1.model.model import Model
from mark1_golden import Raw
from mark1_golden.trace import classes_of

Answered = Mapping[str, tuple[NDArray[Any], Raw]]
"""For "train", and "test" if there is one: the features, and the machine's answers to them."""

DIGITS = (6, 9, 12, 17)
FLOAT_ERROR = 2.0**-50
"""How much a sum can depend on the order of its terms, relative to their magnitudes."""


@dataclass(frozen=True, eq=False)
class Limits:
    """The values that each input can hold, in the data's units."""

    low: Reals
    high: Reals
    step: Reals
    offset: Reals
    """The value from which steps are counted."""

    @classmethod
    def of(cls, model: Model) -> Self:
        form, scaling = model.machine.scaled_format, model.scaling
        largest = np.finfo(np.float64).max
        low, high = scaling.range_of(form).clip(-largest, largest)
        return cls(low, high, form.real(1) / scaling.scale, scaling.offset)


@dataclass(frozen=True, eq=False)
class Boundary:
    """How to classify a sample by hand: clip and round it if necessary, then take the sums."""

    planes: Reals
    """By unit and vector: the weights, and then the bias. Only a vote has several vectors."""
    counts: Raw | None
    """Each vector's number of votes. None unless the rule votes."""
    fires_on_zero: bool
    limits: Limits
    clips: bool = False
    rounds: bool = False

    @classmethod
    def of(cls, model: Model) -> Self:
        machine, planes, counts = model.machine, model.weights[:, None], None
        if machine.rule.VOTES:
            kept = np.array(machine.initial_kept).reshape(machine.units, -1, machine.inputs + 2)
            vectors = machine.weight_format.real(kept[..., :-1])
            planes, counts = np.array(list(map(model.in_data_units, vectors))), kept[..., -1]
        return cls(planes, counts, machine.fire == "ge", Limits.of(model))

    def differences(self, answered: Answered) -> dict[str, int]:
        """How many samples of each part get another answer than the machine's."""
        return {part: self._count_differing(*samples) for part, samples in answered.items()}

    def completed(self, answered: Answered) -> Self:
        """Add the core's clipping, and then its rounding, if the answers differ without them."""
        outside = any(
            (features.min(axis=0) < self.limits.low).any()
            or (features.max(axis=0) > self.limits.high).any()
            for features, _ in answered.values()
        )
        clipped = replace(self, clips=outside)
        choices = [self, clipped] if outside else [self]
        choices.append(replace(clipped, rounds=True))
        return choices[_closest(choices, answered)]

    def digits_needed(self, answered: Answered) -> int:
        """The fewest significant digits that can be printed without changing an answer."""
        return DIGITS[_closest([self.printed(digits) for digits in DIGITS], answered)]

    def printed(self, digits: int) -> Self:
        reread = np.vectorize(lambda value: float(number(value, digits)))
        limits = Limits(*map(reread, vars(self.limits).values()))
        return replace(self, planes=reread(self.planes), limits=limits)

    def _count_differing(self, features: NDArray[Any], answers: Raw) -> int:
        count = 0
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in row_blocks(features):
                totals = self._totals(self._quantised(features[rows]), answers[rows])
                own = classes_of(totals, self.fires_on_zero)
                count += int(np.count_nonzero(own != answers[rows]))
        return count

    def _quantised(self, features: NDArray[Any]) -> Reals:
        values, limits = features.astype(np.float64), self.limits
        if self.clips:
            values = values.clip(limits.low, limits.high)
        if self.rounds:
            steps = round_half_away((values - limits.offset) / limits.step)
            values = limits.offset + limits.step * steps
        return values

    def _totals(self, values: Reals, answers: Raw) -> Reals:
        """Each unit's sum or votes, if floating-point error works against the core's answer."""
        totals = np.empty((len(values), len(self.planes)))
        sizes, short = abs(values), _fits_float32(values)
        for unit, planes in enumerate(self.planes):
            slopes = planes[:, :-1].T
            sums = values @ slopes + planes[:, -1]
            if not (short and _fits_float32(slopes)):
                chosen = answers == (unit if len(self.planes) > 1 else 1)
                sums += np.where(chosen, -FLOAT_ERROR, FLOAT_ERROR)[:, None] * (sizes @ abs(slopes))
            if self.counts is None:
                totals[:, unit] = sums[:, 0]
            else:
                totals[:, unit] = np.sign(sums) @ self.counts[unit]
        return totals


def _fits_float32(values: Reals) -> bool:
    """The product of two such numbers is exact in float64."""
    return bool((values.astype(np.float32) == values).all())


def _closest(choices: Sequence[Boundary], answered: Answered) -> int:
    """The index of the first boundary with the fewest answers that differ from the core's."""
    counts = []
    for boundary in choices:
        counts.append(sum(boundary.differences(answered).values()))
        if not counts[-1]:
            break
    return int(np.argmin(counts))
