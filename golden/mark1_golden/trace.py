"""What a model reports of its work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1_golden.fixed import Flags, Raw


def gap_of(sums: Sequence[int]) -> int:
    """How far the largest sum leads the next. A single sum stands against zero."""
    *_, second, best = sorted(sums if len(sums) > 1 else [*sums, 0])
    return best - second


def classes_of(sums: NDArray[Any], fires_on_zero: bool) -> Raw:
    """One unit answers by firing. Of several, the largest sum wins, and the first on a tie."""
    if sums.shape[1] > 1:
        winners: Raw = sums.argmax(axis=1)
        return winners
    return (sums[:, 0] >= 0 if fires_on_zero else sums[:, 0] > 0).astype(np.int64)


def leads_of(sums: NDArray[Any], labels: Raw) -> NDArray[Any]:
    """How far each sample's label is ahead of its best rival. Below zero, the answer is wrong."""
    if sums.shape[1] == 1:
        return np.where(labels, sums[:, 0], -sums[:, 0])
    is_label = np.arange(sums.shape[1]) == labels[:, None]
    leads: NDArray[Any] = sums[is_label] - np.where(is_label, sums.min(), sums).max(axis=1)
    return leads


@dataclass(frozen=True)
class Trace:
    """What a machine did with some samples."""

    sums: Raw
    """By sample and unit, from the weights as each sample found them."""
    updated: Flags
    history: Raw
    """The weights after each update, if asked for. With tables, only the addressed weights."""
    applied: Raw
    """For each row of `history`, the sample that caused it. Negative if from an earlier trace."""
    fires_on_zero: bool
    moves: Raw = field(default_factory=lambda: np.empty((0, 0), np.int8))
    """By sample and unit: 1 if its weights move up, and -1 if they move down."""

    @property
    def classes(self) -> Raw:
        return classes_of(self.sums, self.fires_on_zero)


@dataclass(frozen=True)
class Run:
    """The record of one training run."""

    rows: int
    updates_by_epoch: tuple[int, ...]
    gave_up: bool = False
    """The rule stopped updating at a limit of its own, and not because it had learned."""
    can_converge: bool = True
    """An epoch with no update shows that the rule has learned every sample."""
    settled: bool = field(default=True, compare=False)
    """Every sample of the last epoch met the final weights, delayed updates included."""

    @property
    def converged(self) -> bool:
        is_quiet = self.updates_by_epoch[-1] == 0 and self.settled
        return self.can_converge and is_quiet and not self.gave_up

    @property
    def epochs(self) -> int:
        return len(self.updates_by_epoch)

    @property
    def updates(self) -> int:
        return sum(self.updates_by_epoch)

    @property
    def samples(self) -> int:
        return self.rows * self.epochs


def wait_after(updated: Flags, earlier_wait: int, delay: int) -> int:
    """How many more samples will not see the latest update. If negative, how many have seen it."""
    last = updated.tobytes().rfind(1)
    wait = last + 1 + delay if last >= 0 else earlier_wait
    return wait - len(updated)
