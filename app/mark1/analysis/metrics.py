"""The figures of a run, whether the model or the simulated hardware made it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mark1.analysis.boundary import Answered, Boundary, Limits
from mark1.analysis.diagnosis import Diagnosis, advise_on_shortfall, diagnose, explain_lag
from mark1.analysis.paper import differences_from_paper
from mark1.analysis.scores import confusion_of, falls_short
from mark1.analysis.steps import Steps
from mark1.data import Label
from mark1.design.formats import formats_json, rule_of
from mark1.design.job import Job, Samples
from mark1.model.model import Model
from mark1_golden import Raw, Run
from mark1_golden.state import starting_from


@dataclass(frozen=True, eq=False, repr=False)
class Attempt:
    """What is known of a run even if the hardware failed."""

    job: Job
    step_log: Steps | None = field(default=None, kw_only=True)
    """The run sample by sample, if --steps asked for it."""

    @property
    def steps(self) -> list[dict[str, Any]] | None:
        """After a mismatch, these end with the first that is wrong."""
        return None if self.step_log is None else list(map(self.step_log.as_json, self.step_log))

    @property
    def rule(self) -> str:
        return rule_of(self.job)

    @property
    def delay(self) -> int:
        return self.job.machine.delay

    @property
    def frames(self) -> int | None:
        """With --frame: how many frames the training data gave."""
        data = self.job.training.data
        return data.count if data.framing else None

    @property
    def label(self) -> str | int:
        """The label column's name, or else its position."""
        return self.job.layout.label_name or self.job.layout.label_position


@dataclass(frozen=True, eq=False, repr=False)
class Metrics(Attempt):
    run: Run
    raw_weights: Raw
    kept: Raw
    saturations: int
    train_classes: Raw
    test_classes: Raw | None

    @property
    def converged(self) -> bool:
        return self.run.converged

    @property
    def epochs(self) -> int:
        return self.run.epochs

    @property
    def updates(self) -> int:
        return self.run.updates

    @property
    def updates_by_epoch(self) -> list[int]:
        return list(self.run.updates_by_epoch)

    @property
    def samples(self) -> int:
        return self.run.samples

    @property
    def classes(self) -> list[Label]:
        return list(self.job.layout.classes)

    @property
    def columns(self) -> list[str]:
        return list(self.job.layout.input_names)

    @property
    def weight_names(self) -> list[str]:
        machine = self.job.machine
        return [f"a{n}" for n in range(machine.inputs)] if machine.hidden_layers else self.columns

    @cached_property
    def model(self) -> Model:
        job = self.job
        trained = starting_from(job.machine, self.raw_weights, self.kept, job.outcome.registers)
        return job.model_with(trained)

    @property
    def weights(self) -> list[list[float]]:
        return [row[:-1] for row in self.model.weights.tolist()]

    @property
    def bias(self) -> list[float]:
        return [row[-1] for row in self.model.weights.tolist()]

    @property
    def raw(self) -> dict[str, Any]:
        weights, bias = self.raw_weights[:, :-1].tolist(), self.raw_weights[:, -1].tolist()
        kept = {"kept": self.kept.tolist()} if self.kept.size else {}
        raw = {"weights": weights, "bias": bias, **kept, **formats_json(self.job.machine)}
        for layer in self.job.machine.layers:
            raw |= layer.raw_values
        return raw

    @cached_property
    def votes(self) -> list[list[dict[str, Any]]] | None:
        """For the voted rule: each unit's vectors with a count above zero, in the data's units."""
        if not self.job.machine.rule.VOTES:
            return None
        vote = Boundary.of(self.model)
        assert vote.counts is not None
        units = map(zip, vote.counts.tolist(), vote.planes.tolist())
        return [
            [{"count": count, "weights": w[:-1], "bias": w[-1]} for count, w in unit if count]
            for unit in units
        ]

    @property
    def scaling(self) -> dict[str, Any]:
        return self.job.basis.scaling.to_json()

    @property
    def clipped(self) -> dict[str, int]:
        """How many values did not fit the inputs' format."""
        return {part: int(samples.encoded.clipped.sum()) for part, samples, _ in self._parts()}

    @cached_property
    def answered(self) -> Answered:
        return {
            part: (
                samples.data.features,
                answers if samples.order is None else answers[np.argsort(samples.order)],
            )
            for part, samples, answers in self._parts()
        }

    @cached_property
    def boundary(self) -> Boundary | None:
        """None behind an association layer, whose weights do not apply to the features."""
        if self.job.machine.hidden_layers:
            return None
        return Boundary.of(self.model).completed(self.answered)

    @cached_property
    def limits(self) -> dict[str, Any]:
        """The inputs' range and step, and how many answers their clipping and rounding change."""
        held, boundary = Limits.of(self.model), self.boundary
        limits = {"low": held.low.tolist(), "high": held.high.tolist(), "step": held.step.tolist()}
        if boundary is None:
            return limits
        alone = replace(boundary, clips=False, rounds=False)
        return limits | {
            "changed_answers": alone.differences(self.answered),
            "needs_clipping": boundary.clips,
            "needs_rounding": boundary.rounds,
            "ties": boundary.differences(self.answered),
        }

    @cached_property
    def confusions(self) -> dict[str, Raw]:
        """The confusion matrix of "train", and of "test" if there is a test set."""
        return {
            part: confusion_of(samples.labels, answers, len(self.classes))
            for part, samples, answers in self._parts()
        }

    @property
    def confusion(self) -> list[list[int]]:
        return [row.tolist() for row in self.confusions["train"]]

    @property
    def test_confusion(self) -> list[list[int]] | None:
        return self.confusions["test"].tolist() if "test" in self.confusions else None

    @property
    def train_accuracy(self) -> float:
        return _accuracy(self.confusions["train"])

    @property
    def test_accuracy(self) -> float | None:
        return _accuracy(self.confusions["test"]) if "test" in self.confusions else None

    @cached_property
    def notes(self) -> list[str]:
        return [*self.job.notes, *differences_from_paper(self.job)]

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        """Why a rule that should converge did not. Worked out on first use, in up to seconds."""
        return diagnose(self.job) if self.job.machine.rule.SETTLES and not self.converged else None

    @cached_property
    def lag(self) -> str | None:
        """If an average or a vote still gets samples wrong after convergence: why, and a cure."""
        lags = self.converged and self.kept.size and self.train_accuracy < 1
        return explain_lag(self.job) if lags else None

    @cached_property
    def advice(self) -> str | None:
        """For a poor run of a rule that need not converge: options that did better in a trial."""
        if self.converged or self.job.machine.rule.SETTLES:
            return None
        return advise_on_shortfall(self.job) if falls_short(self.confusions["train"]) else None

    def _parts(self) -> list[tuple[str, Samples, Raw]]:
        parts = [("train", self.job.training, self.train_classes)]
        if self.job.test is not None and self.test_classes is not None:
            parts.append(("test", self.job.test, self.test_classes))
        return parts


def _accuracy(confusion: Raw) -> float:
    return float(confusion.trace() / confusion.sum())
