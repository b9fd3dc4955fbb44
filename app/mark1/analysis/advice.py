"""Options that do better than a run did. Each is tried before it is advised.

Trials are bounded by their work, counted in products of a weight and an input, so that the advice
is the same on every computer. The clock only stops those that turn out slow.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any, Self

from mark1.analysis.cross_validation import held_out_score, is_judged_by_folds
from mark1.analysis.scores import confusion_of
from mark1.analysis.signal import advice_on_frames
from mark1.common.wording import counted, quote, share
from mark1.design.design import rounds_steps
from mark1.design.job import Job
from mark1.design.options import LAYERS, TABLE_EPOCHS
from mark1.design.variants import flags, variant
from mark1_golden import RULES, Format, Hinge, Raw
from mark1_golden.limits import MAX_BITS, MAX_INPUTS

PRACTICAL_EPOCHS = 10_000
MOST_EPOCHS = 1_000_000
MOST_WORK = 2 * 10**9
"""The most products in one trial, which take a few seconds."""
EPOCH_WORK = 30_000
"""An epoch's overhead, in products. It is ten times this for rules that store the samples."""
LEAST_WORK = 30_000
"""Another rule or layer may take this much, or a tenth of the run's own work."""
TRIAL_TABLES = 16
EVEN_CLASSES = 0.75
"""If the smallest class is over this share of the largest, any gain from balancing is luck."""
MORE_INPUT_BITS = ((4, 2), (8, 4), (16, 10))
"""Pairs to try: the input bits to add, and how many of them are fraction bits."""
AMPLE_WEIGHTS = {"weight_bits": None, "weight_frac": None}

Changes = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    changes: Changes
    confusion: Raw
    """The confusion matrix on the training samples."""
    converged: bool
    epochs: int
    held_out_accuracy: float | None = None
    """Measured only for a trial with a layer, which can learn rows by heart."""

    @classmethod
    def of(cls, job: Job, changes: Changes) -> Self:
        answers = job.trainer.answers(job.machine)
        counts = confusion_of(job.training.labels, answers, job.machine.classes)
        return cls(changes, counts, job.outcome.run.converged, job.outcome.run.epochs)

    @property
    def right(self) -> int:
        return int(self.confusion.trace())

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def by_class(self) -> dict[int, float]:
        """The accuracy in each class that has samples."""
        return {n: row[n] / row.sum() for n, row in enumerate(self.confusion) if row.any()}

    @property
    def mean_by_class(self) -> float:
        return fmean(self.by_class.values())

    def is_fairer_than(self, other: Self) -> bool:
        """It does better in its worst class, and as a mean over the classes."""
        worst, other_worst = min(self.by_class.values()), min(other.by_class.values())
        return worst > other_worst and self.mean_by_class > other.mean_by_class

    def beats(self, other: Self) -> bool:
        """More right answers are no gain if they come from giving up a rare class."""
        return self.right > other.right and self.mean_by_class >= other.mean_by_class

    def clearly_beats(self, other: Self) -> bool:
        """Any change moves a few answers, so the gain must be over a standard error."""
        error = math.sqrt(other.right * (1 - other.right / other.rows))
        return self.beats(other) and self.right - other.right > error

    @property
    def solves(self) -> bool:
        return self.converged and self.right == self.rows

    def __str__(self) -> str:
        outcome = f"gets {share(self.right, self.rows)} right"
        if self.converged:
            outcome = f"converges within {counted(self.epochs, 'epoch')} and {outcome}"
        if self.held_out_accuracy is not None:
            outcome += f", and {self.held_out_accuracy:.1%} of held-out rows"
        return f"With {flags(self.changes)}, training {outcome}."


class Adviser:
    """Each method returns advice in whole sentences, or None if no trial succeeded."""

    def __init__(self, job: Job, seconds: float) -> None:
        self._job, self._deadline = job, time.monotonic() + seconds
        self._failed_epochs = 0
        """The longest trial that did not solve the training set."""

    def wider_weights(self) -> str | None:
        """The weights are to blame if the same run converges with ample ones."""
        trial = self._try(AMPLE_WEIGHTS) if self._weights_lose_bits else None
        return str(trial) if trial and trial.converged else None

    def longer(self, **changes: Any) -> str | None:
        """More epochs after these changes, with other weights or scaling if that is quicker."""
        job, ways = self._job, [changes]
        if self._weights_lose_bits:
            ways.append(changes | AMPLE_WEIGHTS)
        if job.basis.scaling.kind == "none" and not job.machine.hidden_layers and not changes:
            # Standard scaling alone could change the default rule too.
            ways.append({"scale": "standard", "rule": job.options.learner.NAME})
        rule = changes.get("rule", job.machine.rule.learner().NAME)
        own = job.options.epochs or RULES[rule].EPOCHS
        for epochs in self._epoch_counts(own, rule, from_own=bool(changes)):
            for way in ways:
                if trial := self._try(way | {"epochs": epochs}):
                    if trial.solves:
                        return str(trial)
                    self._failed_epochs = epochs
        return None

    def epochs_tried(self) -> str:
        """Says how many epochs `longer` tried without success."""
        epochs = max(self._failed_epochs, self._job.outcome.run.epochs)
        if epochs >= PRACTICAL_EPOCHS:
            return f"Even {epochs:,} epochs are not enough, so expect no practical number to do."
        return f"Runs of more than {counted(epochs, 'epoch')} take too long to try here."

    def instead_of_longer(self) -> str:
        if self._own.right == self._own.rows:
            return "These weights already get every training sample right."
        return f"{self.epochs_tried()} {self.instead()}"

    def instead(self) -> str:
        """Try another rule for a linear boundary, and a layer for a nonlinear one."""
        if advice := self.frames():
            return advice
        machine = self._job.machine
        others = (rule for rule in RULES.values() if rule is not type(machine.rule))
        rules = machine.rule.advice_if_inseparable()
        rules += [{"rule": rule.NAME} for rule in others if rule.ADVISED_IF_INSEPARABLE]
        units = machine.inputs * 4 if machine.hidden_layers else max(16, 8 * machine.inputs)
        layers = [{"a_units": min(count, MAX_INPUTS)} for count in (units, 4 * units)]
        better = [self._first_better(choices) for choices in (rules, layers, self._tables)]
        if not any(better):
            return "No quick trial of another rule or of more association units did better."
        return " ".join(str(trial) for trial in better if trial)

    def wider_inputs(self) -> str | None:
        """Clipping is to blame if inputs with more range do better."""
        job = self._job
        if not job.training.encoded.clipped.any():
            return None
        wider = wider_formats(job.machine.scaled_format)
        choices = ({"input_bits": form.bits, "input_frac": form.frac} for form in wider)
        trial = self._first_better(choices, Trial.clearly_beats)
        return f"Some inputs are clipped. {trial}" if trial else None

    def balance(self) -> str | None:
        """Balancing may well cost accuracy, so the advice says what the worst class gains."""
        sizes = [row.sum() for row in self._own.confusion if row.any()]
        if self._job.options.balance or min(sizes) > EVEN_CLASSES * max(sizes):
            return None
        trial = self._first_better([{"balance": True}], Trial.is_fairer_than)
        if trial is None:
            return None
        worst = min(self._own.by_class, key=self._own.by_class.__getitem__)
        row, name = trial.confusion[worst].tolist(), quote(self._job.training.data.classes[worst])
        return f"{trial} In class {name}, it gets {share(row[worst], sum(row))}."

    def frames(self) -> str | None:
        return advice_on_frames(self._job, self._own.right / self._own.rows, self._deadline)

    def tables(self) -> str | None:
        trial = self._first_better(self._tables)
        return str(trial) if trial else None

    @property
    def _tables(self) -> list[Changes]:
        if self._job.machine.hidden_layers:
            return []
        return [{"tables": TRIAL_TABLES, "rule": Hinge.NAME}]

    @cached_property
    def _own(self) -> Trial:
        return Trial.of(self._job, {})

    @property
    def _weights_lose_bits(self) -> bool:
        return self._job.outcome.saturations > 0 or rounds_steps(self._job.machine)

    def _epoch_counts(self, own: int, rule: str, *, from_own: bool) -> Iterator[int]:
        """Epoch counts that grow tenfold, for as long as a trial is affordable."""
        overhead = 10 * EPOCH_WORK if RULES[rule].NEEDS_MEMORY else EPOCH_WORK
        affordable = _round_down(MOST_WORK // (self._epoch_work({}) + overhead))
        most = min(max(PRACTICAL_EPOCHS, 10 * own), MOST_EPOCHS, affordable)
        if from_own and most:
            yield min(own, most)
        while own < most:
            own = min(10 * own, most)
            yield own

    def _first_better(
        self, choices: Iterable[Changes], is_better: Callable[[Trial, Trial], bool] = Trial.beats
    ) -> Trial | None:
        job = self._job
        own_work = self._epoch_work({}) * job.outcome.run.epochs
        work = min(max(LEAST_WORK, own_work // 10), MOST_WORK // 10)
        for changes in choices:
            usual = RULES[changes.get("rule", job.machine.rule.learner().NAME)].EPOCHS
            if "tables" in changes:
                usual = TABLE_EPOCHS
            epochs = min(usual, _round_down(work // self._epoch_work(changes)))
            shorter = {} if epochs == (job.options.epochs or usual) else {"epochs": epochs}
            trial = self._try(changes | shorter) if epochs else None
            if trial and is_better(trial, self._own) and (trial := self._confirmed(trial)):
                return trial
        return None

    def _confirmed(self, trial: Trial) -> Trial | None:
        """A layer must beat this run on rows that it has not learned, if there are any to come."""
        data = self._job.training.data
        if trial.changes.keys().isdisjoint(LAYERS) or not is_judged_by_folds(data):
            return trial
        score = held_out_score(replace(self._job.options, preset=None, **trial.changes), data)
        if score.accuracy - score.standard_error <= self._own.right / self._own.rows:
            return None
        return replace(trial, held_out_accuracy=score.accuracy)

    def _epoch_work(self, changes: Changes) -> int:
        machine = self._job.machine
        inputs: int = changes.get("tables") or changes.get("a_units", machine.inputs)
        return len(self._job.training.labels) * machine.units * (inputs + 1)

    def _try(self, changes: Changes) -> Trial | None:
        job = variant(self._job, changes) if time.monotonic() < self._deadline else None
        if job is None:
            return None
        if "weight_bits" in changes:
            form = job.machine.weight_format
            changes = changes | {"weight_bits": form.bits, "weight_frac": form.frac}
        return Trial.of(job, changes)


def wider_formats(form: Format) -> list[Format]:
    return [
        Format(min(form.bits + bits, MAX_BITS), form.frac + frac, form.signed)
        for bits, frac in MORE_INPUT_BITS
    ]


def _round_down(count: int) -> int:
    """To one significant digit."""
    return count - count % int(10 ** math.floor(math.log10(count))) if count else 0
