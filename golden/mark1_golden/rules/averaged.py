"""The averaged perceptron (Freund and Schapire, 1999).

It learns as the classic rule does, and answers with the total of the weights that it held after
every sample. Only a sign or the largest sum matters, so nothing is divided.

A count of 0 means that the totals are empty, whatever they hold: the working weights answer, and
the next sample that learns starts the totals afresh. Loading a working weight clears the count.

When the count is full, or reaches --forget, it and the totals are halved. The default margin is 0,
since otherwise training can end with a sample on the line, and the average gets AND wrong for ever.
On unscaled inputs, the answers are those of scikit-learn's averaged SGD perceptron.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import cycle, islice
from typing import Self

from mark1_golden.compiled import Loop
from mark1_golden.errors import InputError
from mark1_golden.fixed import Format, Raw, Rows, nearest
from mark1_golden.network import Network
from mark1_golden.neuron import Constants, weighted_sum
from mark1_golden.rules.classic import teach
from mark1_golden.rules.counting import MAX_COUNT_BITS, Counting
from mark1_golden.rules.model import Batch, RuleModel, apply_update
from mark1_golden.rules.rule import Rule, Storage, setting

PROMPT_WINDOW = 256
"""With a mean over more samples than this, answers lag well behind a drifting sensor."""


@dataclass(frozen=True, kw_only=True)
class Averaged(Counting):
    NAME = "averaged"
    ADVISED_IF_INSEPARABLE = True
    TAKES_DELAY = True

    forget: int | None = setting(
        None,
        range(1, (1 << MAX_COUNT_BITS) + 1),
        "Averaged answers with the mean over about the last N samples that it learned from.",
        settles="count_bits",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "count_bits", self.highest_count.bit_length())

    @property
    def window(self) -> int:
        """The count at which it and the totals are halved. It is even, so the mean stays."""
        return 1 << self.count_bits if self.forget is None else self.forget + self.forget % 2

    @property
    def highest_count(self) -> int:
        return self.window - 1

    def check(self, network: Network) -> None:
        super().check(network)
        if len({row[-1] for row in self.kept or ()}) > 1:
            raise InputError(f"the units of {self} share one count, and these have several")

    def resuming(self, earlier: Rule, added_frac: int) -> Self:
        """Totals over more samples than the window holds become half a window of their mean."""
        rule = super().resuming(earlier, added_frac)
        if rule.kept is None or (count := rule.kept[0][-1]) < self.window:
            return rule
        share = Fraction(self.window // 2, count)
        return replace(rule, kept=tuple(tuple(nearest(n * share) for n in r) for r in rule.kept))

    def slow_to_adapt(self) -> str | None:
        if self.window <= PROMPT_WINDOW:
            return None
        return (
            f"{self} will adapt slowly, since it answers with the mean over up to "
            f"{self.window:,} samples. For data that drifts, try --forget 64"
        )

    def storage(self, weights: Format) -> Storage:
        return Storage(1, Format(weights.bits + self.count_bits, weights.frac))

    def near_limits(self, network: Network) -> tuple[Rows, Self]:
        """As if it had long held extreme weights, so that the totals are nearly full too."""
        w, count = network.weight_format, max(0, self.highest_count - 2)
        values = cycle([w.lowest, w.highest, w.lowest // 3, w.highest // 3, -1])
        init = tuple(tuple(islice(values, network.inputs + 1)) for _ in range(network.units))
        kept = tuple((*(weight * count for weight in row), count) for row in init)
        return init, replace(self, kept=kept)


@Loop
def _averaged(k: Constants, weights: Raw, batch: Batch, totals: Raw, most: int) -> int:
    """Returns how often a count was full."""
    halvings = 0
    count = weights.shape[1]  # where the count follows the totals
    for n in range(batch.delay, len(batch.inputs)):
        if batch.learn[n]:
            teach(k, weights, batch, n)
        else:
            for unit in range(len(weights)):
                if totals[unit, count]:
                    batch.sums[n, unit] = weighted_sum(k, totals[unit], batch.inputs[n])
                else:
                    batch.sums[n, unit] = weighted_sum(k, weights[unit], batch.inputs[n])
            apply_update(k, weights, batch, n - batch.delay)
        for unit in range(len(weights) if batch.learn[n - batch.delay] else 0):
            # A full count halves everything. The mean stays, and no total can ever overflow.
            halve = 1 if totals[unit, count] == most else 0
            halvings += halve
            for i in range(count):
                total = totals[unit, i] if totals[unit, count] else 0
                totals[unit, i] = (total + weights[unit, i]) >> halve
            totals[unit, count] = (totals[unit, count] + 1) >> halve
    return halvings


class AveragedModel(RuleModel[Averaged]):
    _halvings = 0

    def late_states(self) -> dict[str, bool]:
        return {"the halving of the totals at a full count": self._halvings > 0}

    def answer(self) -> tuple[Raw, int]:
        count = int(self.kept[0, 0, -1])
        return (self.kept[:, 0, :-1], count) if count else (self.weights, 1)

    def after_load(self, vector: int, unit: int, index: int) -> None:
        """The units share one count."""
        self.kept[:, 0, -1] = self.kept[unit, 0, -1] if vector else 0

    def _loop(self, batch: Batch) -> None:
        totals = self.kept.reshape(self.network.units, -1)
        self._halvings += self._run(_averaged, batch, totals, self.rule.highest_count, passes=2)
