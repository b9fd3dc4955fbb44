"""Correct answers, in total and by class."""

from collections.abc import Sequence

import numpy as np

from mark1.common.wording import quote, share
from mark1.data import Label
from mark1_golden import Raw

MOST_CLASSES = 10
HIDDEN_GAP = 0.05
"""A class this far below the overall accuracy is reported separately."""


def confusion_of(labels: Raw, answers: Raw, classes: int) -> Raw:
    """A row for each true class, and a column for each answer."""
    return np.bincount(labels * classes + answers, minlength=classes**2).reshape(classes, -1)


def _little_better_than_guessing(hits: Sequence[int], sizes: Sequence[int]) -> bool:
    """Whether there are at least half as many errors as always answering one class makes."""
    return 2 * (sum(sizes) - sum(hits)) >= sum(sizes) - max(sizes)


def falls_short(confusion: Raw) -> bool:
    """Whether the answers miss most of a class, or are little better than a guess."""
    hits, sizes = confusion.diagonal(), confusion.sum(axis=1)
    return any(2 * hits < sizes) or _little_better_than_guessing(hits.tolist(), sizes.tolist())


def hidden_by_accuracy(
    hits: Sequence[int], sizes: Sequence[int], classes: Sequence[Label]
) -> list[str]:
    """Lines with each class's accuracy and the majority baseline, if the total would mislead."""
    right, total, commonest = sum(hits), sum(sizes), int(np.argmax(sizes))
    rates = {number: hits[number] / size for number, size in enumerate(sizes) if size}
    lagging = min(rates.values()) < right / total - HIDDEN_GAP
    if not lagging and not _little_better_than_guessing(hits, sizes):
        return []
    worst = sorted(rates, key=rates.__getitem__)[:MOST_CLASSES]
    lines = [f"class {quote(classes[n])}: {share(hits[n], sizes[n])}" for n in sorted(worst)]
    if len(rates) > len(worst):
        lines.append(f"and {len(rates) - len(worst)} more, none of them worse")
    guess = f"always answering {quote(classes[commonest])} scores {share(sizes[commonest], total)}"
    return [f"  {line}" for line in (*lines, guess)]
