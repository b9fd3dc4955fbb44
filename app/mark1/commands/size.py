"""`mark1 size`: accuracy and saturation against word length."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any, Self

import click
import numpy as np

from mark1.analysis.cross_validation import Folds, is_judged_by_folds, trained_answers
from mark1.analysis.scores import hidden_by_accuracy
from mark1.commands import common
from mark1.common.notebook import ShownAsText
from mark1.common.progress import progress
from mark1.common.schema import Checked, between, checked, from_keywords
from mark1.common.threads import side_by_side
from mark1.common.validation import type_checked
from mark1.common.wording import columns, counted, wrapped
from mark1.data import Dataset, Label
from mark1.data.sources import Data, read, take_reading, without_column
from mark1.design.design import design_for
from mark1.design.formats import rule_of
from mark1.design.job import Job, job_for
from mark1.design.options import MachineOptions
from mark1.design.prepare import prepare_model
from mark1.model.learning import classify
from mark1_golden import InputError, Machine, Raw

INPUT_BITS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24)
WEIGHT_BITS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 32)


@dataclass(frozen=True, kw_only=True)
class Goal(Checked):
    tolerance: float = between(0, 1, default=0.01)
    """The accuracy that may be given up, from 0 to 1."""


@dataclass(frozen=True)
class Trial:
    input_bits: int
    input_frac: int
    weight_bits: int
    weight_frac: int
    accuracy: float
    saturations: int
    clipped: int
    hits: tuple[int, ...]
    """The number of correct answers in each class."""

    @property
    def flags(self) -> str:
        return (
            f"--input-bits {self.input_bits} --input-frac {self.input_frac} "
            f"--weight-bits {self.weight_bits} --weight-frac {self.weight_frac}"
        )

    def fits_within(self, other: Self) -> bool:
        return self.input_bits <= other.input_bits and self.weight_bits <= other.weight_bits

    def __str__(self) -> str:
        clipping = f"  (clips {counted(self.clipped, 'input')})" if self.clipped else ""
        return f"{self.accuracy:6.1%}  {self.flags}{clipping}"


@dataclass(frozen=True)
class Sweep(ShownAsText):
    trials: list[Trial]
    reference: Trial
    """The trial with the formats that `train` would use."""
    scored_on: str
    tolerance: float
    notes: list[str]
    rule: str
    classes: list[Label]
    class_sizes: list[int]
    """How many answers were scored in each class."""
    folds: str | None

    @property
    def smallest(self) -> Trial:
        """The trial with the smallest multiplier that keeps the accuracy, as do all wider ones.
        Of so many trials, a narrow one will often keep it by luck."""
        failures = [trial for trial in self.trials if not self._keeps_accuracy(trial)]
        return min(
            (trial for trial in self.trials if not any(map(trial.fits_within, failures))),
            key=lambda trial: (trial.input_bits * trial.weight_bits, -trial.accuracy),
        )

    def _keeps_accuracy(self, trial: Trial) -> bool:
        """Checks the mean over the classes too, or losing a rare class would go unnoticed."""
        by_class = zip(self.reference.hits, trial.hits, self.class_sizes, strict=True)
        mean_loss = fmean((before - after) / size for before, after, size in by_class if size)
        return max(self.reference.accuracy - trial.accuracy, mean_loss) <= self.tolerance + 1e-12

    def to_json(self) -> dict[str, Any]:
        return {"smallest": asdict(self.smallest), **asdict(self)}

    def __str__(self) -> str:
        accuracy = {trial: f"{100 * trial.accuracy:.1f}" for trial in self.trials}
        accuracy[self.smallest] = f"[{accuracy[self.smallest]}]"
        saturations = {trial: f"{trial.saturations:,}" for trial in self.trials}
        scored = f"held-out rows ({self.folds})" if self.folds else f"the {self.scored_on} set"
        return "\n".join([
            wrapped(f"Accuracy on {scored}, in percent, with the {self.rule} rule"),
            _grid(accuracy),
            "\nSaturations",
            _grid(saturations),
            f"\nreference  {self.reference}",
            *hidden_by_accuracy(self.reference.hits, self.class_sizes, self.classes),
            f"smallest   {self.smallest}",
            *hidden_by_accuracy(self.smallest.hits, self.class_sizes, self.classes),
        ])  # fmt: skip


@type_checked
def size(
    data: Data,
    *,
    test: Data | None = None,
    group: str | int | None = None,
    tolerance: float | None = None,
    **options: Any,
) -> Sweep:
    """Train at many word lengths, up to those of `train`. Bits that are given stay fixed."""
    goal = from_keywords(Goal, {"tolerance": tolerance})
    if options.get("model") is not None:
        raise InputError("size cannot start from a model")
    if group is not None:
        if test is not None:
            raise InputError("--group cannot go with --test, whose rows are held out already")
        options = checked(MachineOptions, options)
        data = read(data, without_column(take_reading(options), group), group)
    job = prepare_model(data, test=test, **options)
    given, machine, folds = job.options, job.machine, _folds_for(job)
    input_bits = _widths(given.input_bits, INPUT_BITS, machine.scaled_format.bits)
    weight_bits = _widths(given.weight_bits, WEIGHT_BITS, machine.weight_format.bits)
    rows = (partial(_row, job, folds, bits, weight_bits) for bits in input_bits)
    trials = []
    with progress("sizing", len(input_bits) * len(weight_bits), "formats") as bar:
        for row in side_by_side(rows):
            trials += row
            bar.advance(len(weight_bits))
    scorer = Scorer.of(job, folds, given)
    reference = scorer.trial(machine, given)
    # The reference takes its own cell, so some trial always keeps the accuracy.
    trials = [reference if _cell(trial) == _cell(reference) else trial for trial in trials]
    return Sweep(
        trials,
        reference,
        scored_on="folds" if folds else "test" if job.test else "training",
        tolerance=goal.tolerance,
        notes=[*job.notes, *(folds.notes if folds else ())],
        rule=rule_of(job),
        classes=list(job.layout.classes),
        class_sizes=scorer.class_sizes.tolist(),
        folds=str(folds) if folds else None,
    )


def _folds_for(job: Job) -> Folds | None:
    """None if there is a test set, if the weights are given, or if the data is too small."""
    options, data = job.options, job.training.data
    weights_are_given = not job.machine.learns and options.init is not None
    if job.test or weights_are_given or (data.groups is None and not is_judged_by_folds(data)):
        return None
    return Folds.of(data, options.seed)


def _widths(given: int | None, usual: tuple[int, ...], widest: int) -> list[int]:
    return [given] if given else [*(bits for bits in usual if bits < widest), widest]


def _row(full: Job, folds: Folds | None, input_bits: int, weight_bits: list[int]) -> list[Trial]:
    options, data = replace(full.options, input_bits=input_bits), full.training.data
    job, test = full, full.test.data if full.test else None
    if input_bits != full.machine.scaled_format.bits:
        job = job_for(options, data, test)
    # The folds take the binary points that all the data gives, since those are what is advised.
    in_folds = replace(options, input_frac=job.machine.scaled_format.frac)
    scorer, trials = Scorer.of(job, folds, in_folds), []
    for bits in weight_bits:
        with suppress(InputError):  # The initial weights do not fit, which leaves the cell empty.
            machine = design_for(replace(options, weight_bits=bits), job.basis, job.trainer).machine
            formats = replace(in_folds, weight_bits=bits, weight_frac=machine.weight_format.frac)
            trials.append(scorer.trial(machine, formats))
    return trials


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores formats of the weights, for one format of the inputs."""

    job: Job
    """The job on all of the data."""
    folds: Folds | None
    fold_jobs: list[tuple[Job, Dataset]]
    """For each fold, the job on its training rows, and the rows that it holds out."""

    @classmethod
    def of(cls, job: Job, folds: Folds | None, options: MachineOptions) -> Self:
        parts = map(folds.parts, folds.splits) if folds else ()
        return cls(job, folds, [(job_for(options, rows), rest) for rows, rest in parts])

    @property
    def class_sizes(self) -> Raw:
        """How many answers are scored in each class."""
        if self.folds:
            return np.asarray(self.folds.scored.sum(axis=0))
        scored = self.job.test or self.job.training
        return np.bincount(scored.labels, minlength=self.job.machine.classes)

    def trial(self, machine: Machine, in_folds: MachineOptions) -> Trial:
        job, x, w = self.job, machine.scaled_format, machine.weight_format
        if folds := self.folds:
            answers = (
                trained_answers(fold, design_for(in_folds, fold.basis, fold.trainer).machine, rows)
                for fold, rows in self.fold_jobs
            )
            by_fold = np.array(list(map(folds.hits, folds.splits, answers)))
            hits, accuracy = by_fold.sum(axis=0), folds.score(by_fold).accuracy
        else:
            scored = job.test or job.training
            right = classify(job.trainer.trained(machine), scored.inputs) == scored.labels
            hits = np.bincount(scored.labels[right], minlength=machine.classes)
            accuracy = float(right.mean())
        losses = job.trainer.outcome(machine).saturations, int(job.training.encoded.clipped.sum())
        return Trial(x.bits, x.frac, w.bits, w.frac, accuracy, *losses, tuple(hits.tolist()))


def _cell(trial: Trial) -> tuple[int, int]:
    return trial.weight_bits, trial.input_bits


def _grid(texts: dict[Trial, str]) -> str:
    cells = {_cell(trial): text for trial, text in texts.items()}
    weights, inputs = (sorted(set(axis)) for axis in zip(*cells, strict=True))
    rows = [[str(w), *(cells.get((w, x), "-") for x in inputs)] for w in weights]
    return columns([["weight \\ input bits", *map(str, inputs)], *rows], first="right")


@common.command("size", "test group tolerance label drop rule frame tables as_json")
@click.argument("data")
@common.options_from(Goal)
@common.test_option
@common.group_option
@common.json_option
@common.machine_options
@common.reading_options
def command(data: str, as_json: bool, **options: Any) -> None:
    """Find the smallest formats that keep the accuracy on held-out rows."""
    common.show(size(data, **options), as_json)
