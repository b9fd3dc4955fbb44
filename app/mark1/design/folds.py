"""Which rows are held out together.

A log's rows are not independent: neighbours overlap, or come from one person or machine. Rows held
out at random leave their neighbours to be learned, and the score flatters. So whole stretches are.
"""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1_golden import Raw
from mark1_golden.fixed import Flags

FOLDS = 5
LONGEST_RUN = 2 / 3
"""The largest share of a class that is held out as one run. More would leave too few rows."""
LATER_ROW = 25
ALIKE = 0.1
"""Rows are alike if the next row is nearer than the one LATER_ROW on, this much more often."""


class Split(NamedTuple):
    learned: Raw
    held_out: Raw


def folds_by_stretch(labels: Raw, shift: float = 0, files: Raw | None = None) -> Raw:
    """Each row's fold: the first fifth of every class is fold 0, and so on.

    A run of one label stays whole if its class has enough of them. A class of two rows or more is
    in two folds at least, so it is always learned. `shift` moves the cuts by that part of a fold.
    A run also ends where the number in `files` changes.
    """
    sizes, (starts, lengths) = np.bincount(labels), _runs(labels, files)
    place = np.empty(len(labels))  # among the rows of its class
    place[labels.argsort(kind="stable")] = np.arange(len(labels))
    place -= (sizes.cumsum() - sizes)[labels]
    middle_of_run = np.repeat(place[starts] + lengths / 2, lengths)
    middle = np.where(has_enough_runs(labels, files)[labels], middle_of_run, place + 1 / 2)
    folds: Raw = (FOLDS * middle / sizes[labels] + shift).astype(np.int64) % FOLDS
    return folds


def folds_by_group(labels: Raw, groups: Raw) -> Raw:
    """Each row's fold, with every group whole and the classes spread as evenly as that allows."""
    from sklearn.model_selection import StratifiedGroupKFold

    folds = np.zeros(len(labels), np.int64)
    count = min(FOLDS, len(np.unique(groups)), int(np.bincount(labels).max()))
    with warnings.catch_warnings(action="ignore"):  # A rare class need not be in every fold.
        for fold, (_, rows) in enumerate(StratifiedGroupKFold(count).split(labels, labels, groups)):
            folds[rows] = fold
    return folds


def splits_of(folds: Raw) -> list[Split]:
    """The row numbers for each fold that has any."""
    return [Split(np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in np.unique(folds)]


def splits_by_stretch(
    labels: Raw, rows: Raw, shift: float, *, gaps: bool, files: Raw | None = None
) -> list[Split]:
    """Splits of these `rows` alone. With `gaps`, where a run has to be cut, the half fold on
    either side of the held-out rows is not learned."""
    folds = folds_by_stretch(labels, shift, files)[rows]
    splits = splits_of(folds)
    if not gaps:
        return splits
    is_cut = ~has_enough_runs(labels, files)[labels[rows]]
    ahead, behind = (
        folds_by_stretch(labels, shift + FOLDS + by, files)[rows] for by in (0.5, -0.5)
    )
    beside = (is_cut & ((ahead == fold) | (behind == fold)) for fold in np.unique(folds))
    return [
        Split(learned[~near[learned]], held_out)
        for (learned, held_out), near in zip(splits, beside, strict=True)
    ]


def without_overlap(split: Split, starts: Raw, length: int) -> Split:
    """No frame is learned that shares a time step with one that is held out."""
    learned, held_out = starts[split.learned], starts[split.held_out]
    apart = np.searchsorted(held_out, learned - length, "right") == np.searchsorted(
        held_out, learned + length
    )
    return Split(split.learned[apart], split.held_out)


def cuts_between_like_rows(features: NDArray[Any], labels: Raw, files: Raw | None = None) -> bool:
    """Whether, in the runs that have to be cut, a row is nearer to the next than to a later one."""
    is_cut = np.flatnonzero(~has_enough_runs(labels, files)[labels])
    rows = is_cut[labels[is_cut].argsort(kind="stable")]
    firsts = np.flatnonzero(labels[rows[:-LATER_ROW]] == labels[rows[LATER_ROW:]])
    if not len(firsts):
        return False
    # Halved, so that no difference overflows.
    here, following, later = (features[rows[firsts + by]] / 2 for by in (0, 1, LATER_ROW))
    lead = np.sign(abs(later - here) - abs(following - here)).mean()
    return bool(lead > ALIKE + 1 / math.sqrt(len(firsts)))


def has_enough_runs(labels: Raw, files: Raw | None = None) -> Flags:
    """For each class, whether its runs can be held out whole."""
    sizes, (starts, lengths) = np.bincount(labels), _runs(labels, files)
    longest = np.zeros_like(sizes)
    np.maximum.at(longest, labels[starts], lengths)
    return longest <= LONGEST_RUN * sizes


def _runs(labels: Raw, files: Raw | None) -> tuple[Raw, Raw]:
    """The first row and the length of each run of one label."""
    changes = np.diff(labels, prepend=-1) != 0
    if files is not None:
        changes[1:] |= files[1:] != files[:-1]
    starts = np.flatnonzero(changes)
    return starts, np.diff(starts, append=len(labels))
