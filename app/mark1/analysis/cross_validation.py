"""Accuracy on rows that a learner has not seen. Each fold has its own scaling and comparisons."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from mark1.analysis.baseline import logistic_regression
from mark1.common.progress import progress
from mark1.common.threads import side_by_side
from mark1.common.wording import counted, listing
from mark1.data import Dataset
from mark1.data.scaling import Reals
from mark1.design.folds import (
    Split,
    cuts_between_like_rows,
    folds_by_group,
    has_enough_runs,
    splits_by_stretch,
    splits_of,
    without_overlap,
)
from mark1.design.job import Job, job_for
from mark1.design.options import MachineOptions
from mark1.design.prepare import prepare
from mark1.model.learning import classify
from mark1_golden import InputError, Machine, Raw, seeded
from mark1_golden.layers.frames import UNITS

FEWEST_ROWS = 10
FEWEST_FRAMES = 4
"""A class must last for this many frames, so that some overlap none that are held out."""
STEADY_ANSWERS, MOST_REPEATS = 1000, 4
"""Small data is cut again in other places, until about this many answers have been scored."""
MOST_ROWS, MOST_WIDE_ROWS = 20_000, 5_000
MOST_PRODUCTS = 20_000_000
"""Rows times inputs times classes. Data with more gets fewer rows, down to MOST_WIDE_ROWS."""
KEPT_OF_A_CLASS = 25

Learner = Callable[[Dataset, Dataset], Raw]
"""Learns the first samples, and answers the second."""


@dataclass(frozen=True)
class Score:
    accuracy: float
    class_accuracies: tuple[float, ...]
    standard_error: float
    """The error of the accuracy, or with --balance of the balanced accuracy."""

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean(self.class_accuracies))


@dataclass(frozen=True, eq=False)
class Folds:
    sample: Dataset
    """All of the data, or a part of it if it is large."""
    class_sizes: Raw
    """The rows of each class in all of the data."""
    splits: list[Split]
    """These index the sample's rows. Each row is held out `repeats` times."""
    repeats: int

    @classmethod
    def of(cls, data: Dataset, seed: int, *, repeated: bool = True) -> Self:
        if not _can_hold_out(data):
            classes = "two classes that occur more than once"
            if data.framing:
                classes = f"two classes that each last for {FEWEST_FRAMES} frames side by side"
            raise InputError(
                f"{data.name} has too few samples to hold some out: that takes {FEWEST_ROWS}, "
                f"with {classes}"
            )
        sizes = np.bincount(data.known_labels, minlength=len(data.classes))
        rows = _sampled_rows(data, sizes, seed)
        sample = data if len(rows) == data.count else data.part(rows)
        if sample.groups is not None:
            return cls(sample, sizes, _splits_by_group(sample, sample.groups), 1)
        repeats = min(math.ceil(STEADY_ANSWERS / len(rows)), MOST_REPEATS if repeated else 1)
        gaps = not data.framing and _cuts_between_like_rows(sample)
        splits, labels, files = [], data.known_labels, data.recordings
        for n in range(repeats):
            splits += splits_by_stretch(labels, rows, n / repeats, gaps=gaps, files=files)
        if sample.framing and sample.starts is not None:
            splits = [
                without_overlap(each, sample.starts, sample.framing.length) for each in splits
            ]
        return cls(sample, sizes, splits, repeats)

    @property
    def rows(self) -> int:
        return len(self.labels)

    @property
    def labels(self) -> Raw:
        return self.sample.known_labels

    @property
    def scored(self) -> Raw:
        """How many answers are scored, by split and class."""
        return np.array([self._by_class(self.labels[rows]) for _, rows in self.splits])

    @property
    def notes(self) -> list[str]:
        """What these folds cannot show."""
        sample, classes = self.sample, np.array(self.sample.classes, object)
        if sample.groups is not None:
            lone = classes[np.count_nonzero(self.scored, axis=0) == 1].tolist()
            note = f"all rows of class {listing(lone)} are held out together, so they score 0"
            return [f"{note}: a class must occur in several groups"] if lone else []
        is_cut = ~has_enough_runs(self.labels, sample.recordings)
        unbroken = classes[np.flatnonzero(is_cut)].tolist()
        if not (unbroken and _cuts_between_like_rows(sample)):
            return []
        return [
            f"there is one long run of class {listing(unbroken)}, whose rows resemble their "
            "neighbours. It had to be cut, so expect less accuracy on another recording. If it "
            "comes from several people or machines, give --group."
        ]

    def scores(self, learners: Sequence[Learner], *, balance: bool = False) -> list[Score]:
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits

        runs = [partial(self._hits, each, split) for each in learners for split in self.splits]
        hits = []
        with (
            progress("cross-validating", len(runs), "runs") as bar,
            threadpool_limits(1),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            for result in side_by_side(runs):
                hits.append(result)
                bar.advance()
        by_learner = np.reshape(hits, (len(learners), len(self.splits), -1))
        return [self.score(each, balance=balance) for each in by_learner]

    def parts(self, split: Split) -> tuple[Dataset, Dataset]:
        """The samples to learn, and those to answer."""
        return self.sample.part(split.learned), self.sample.part(split.held_out)

    def hits(self, split: Split, answers: Raw) -> Raw:
        """The right answers by class. A class that was not learned scores none, even by luck."""
        right = self._by_class(answers[answers == self.labels[split.held_out]])
        return np.where(self._by_class(self.labels[split.learned]), right, 0)

    def score(self, hits: Raw, *, balance: bool = False) -> Score:
        """`hits` are the right answers by split and class. A sample favours rare classes, so each
        class is weighted by its size in all of the data."""
        present = self.class_sizes > 0
        hits, scored, sizes = hits[:, present], self.scored[:, present], self.class_sizes[present]
        rates = hits.sum(axis=0) / scored.sum(axis=0)
        shares = np.full(len(sizes), 1 / len(sizes)) if balance else sizes / sizes.sum()
        error = _standard_error(hits, scored, shares, self.repeats)
        accuracy = round(float(np.average(rates, weights=sizes)), 12)
        return Score(accuracy, tuple(rates.tolist()), error)

    def _hits(self, learner: Learner, split: Split) -> Raw:
        return self.hits(split, learner(*self.parts(split)))

    def _by_class(self, labels: Raw) -> Raw:
        return np.bincount(labels, minlength=len(self.class_sizes))

    def __str__(self) -> str:
        samples = counted(self.rows, "frame" if self.sample.framing else "sample")
        text = f"{round(len(self.splits) / self.repeats)} folds of {samples}"
        if self.rows < self.class_sizes.sum():
            text += " drawn at random"
        if self.sample.groups is not None:
            return f"{text}, with each of {len(np.unique(self.sample.groups)):,} groups whole"
        text += ", each a stretch of every class"
        return text if self.repeats == 1 else f"{text}, cut in {self.repeats} ways"


def is_judged_by_folds(data: Dataset) -> bool:
    """False for tiny data, and for a truth table, which has every possible row already."""
    rows, inputs = data.features.shape
    is_truth_table = rows == 2**inputs and len(np.unique(data.features)) == 2
    return _can_hold_out(data) and not is_truth_table


def _can_hold_out(data: Dataset) -> bool:
    if data.framing and data.starts is not None:  # Frames count by the time steps that they add.
        length = data.framing.length
        added = np.diff(data.starts, prepend=-length).clip(max=length) / length
        sizes, fewest = np.bincount(data.known_labels, added), FEWEST_FRAMES
    else:
        sizes, fewest = np.bincount(data.known_labels), 2
    return bool(sizes.sum() >= FEWEST_ROWS and np.count_nonzero(sizes >= fewest) >= 2)


def _cuts_between_like_rows(data: Dataset) -> bool:
    if data.framing:
        return not data.framing.in_rows
    return cuts_between_like_rows(data.features, data.known_labels, data.recordings)


def held_out_score(options: MachineOptions, data: Dataset) -> Score:
    folds, hits = Folds.of(data, options.seed, repeated=False), []
    for split in folds.splits:
        learned, held_out = folds.parts(split)
        job = job_for(options, learned)
        hits.append(folds.hits(split, trained_answers(job, job.machine, held_out)))
    return folds.score(np.array(hits))


def core_answers(options: dict[str, Any], training: Dataset, test: Dataset) -> Raw:
    job = prepare(training, **options)
    return trained_answers(job, job.machine, test)


def trained_answers(job: Job, machine: Machine, test: Dataset) -> Raw:
    """This machine's answers to the test samples, once it has learned the job's samples."""
    model = job.model_with(job.trainer.trained(machine))
    inputs = model.encode(test.features).inputs
    return classify(model.machine, test.samples_of(inputs))


def baseline_answers(balance: bool, training: Dataset, test: Dataset) -> Raw:
    tables = [training.features, test.features]
    if training.framing:  # It gets the counts too, since a linear model makes little of a frame.
        job = prepare(training)
        signal = job.basis.scaling.encode(training.features, job.basis.input_format).inputs
        tables = [job.machine.features_of(part.samples_of(signal)) for part in (training, test)]
    # Standardising undoes this division, without which the squares of huge values would overflow.
    parts = [table.astype(np.float64) for table in tables]
    largest = np.maximum(*(abs(part).max(axis=0) for part in parts))
    learned, held_out = (part / np.where(largest, largest, 1) for part in parts)
    answers: Raw = (
        logistic_regression(balance=balance).fit(learned, training.labels).predict(held_out)
    )
    return answers


def _splits_by_group(data: Dataset, groups: Raw) -> list[Split]:
    labels = data.known_labels
    splits = splits_of(folds_by_group(labels, groups)) if np.ptp(groups) else []
    if not splits or any(len(np.unique(labels[learned])) < 2 for learned, _ in splits):
        raise InputError(
            f"{data.name} has too few groups to hold some out: that takes two classes that each "
            "occur in more than one group"
        )
    return splits


def _standard_error(hits: Raw, scored: Raw, shares: Reals, repeats: int) -> float:
    """The error that the folds' spread shows, given what each one's mix of classes should score.
    A few folds can agree by luck, so it is at least the error of independent rows."""
    folds, rows = len(hits) / repeats, scored.sum(axis=0) / repeats
    right = hits.sum(axis=0) / repeats
    deviations = (hits - scored * right / rows) @ (shares / rows)
    between_folds = (deviations @ deviations) / repeats * folds / (folds - 1)
    # One more right answer and one more wrong one keep a perfect score from looking certain.
    rates = (right + 1) / (rows + 2)
    return math.sqrt(max(between_folds, np.sum(shares**2 * rates * (1 - rates) / rows)))


def _sampled_rows(data: Dataset, sizes: Raw, seed: int) -> Raw:
    """The same share of each class, but enough of a rare one to score it."""
    rows, inputs = data.count, UNITS if data.framing else data.features.shape[1]
    most = min(max(MOST_PRODUCTS // (inputs * len(sizes)), MOST_WIDE_ROWS), MOST_ROWS)
    if rows <= most:
        return np.arange(rows)
    order = seeded.permutation(rows, seed)
    labels, quotas = data.known_labels[order], np.maximum(sizes * most // rows, KEPT_OF_A_CLASS)
    kept = [order[labels == label][:quota] for label, quota in enumerate(quotas)]
    return np.sort(np.concatenate(kept))
