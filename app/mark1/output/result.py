"""What training led to, as JSON and as text."""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal

from mark1.analysis.metrics import Attempt, Metrics
from mark1.common.notebook import as_html
from mark1.common.wording import table
from mark1.design.job import Job
from mark1.model.learning import classify
from mark1.output.steps import step_table
from mark1.output.summary import job_summary, training_summary
from mark1_golden import Raw, Run


@dataclass(frozen=True, eq=False, repr=False)
class Result(Metrics):
    """Each key of `to_json()` is also an attribute, and `str()` gives the readable summary."""

    KEYS: ClassVar[tuple[str, ...]] = (
        *("converged", "epochs", "updates", "samples", "saturations", "updates_by_epoch"),
        *("classes", "columns", "weights", "bias", "raw", "scaling", "clipped"),
        *("limits", "rule", "delay", "label", "frames", "train_accuracy", "confusion", "notes"),
    )

    def to_json(self) -> dict[str, Any]:
        result = {key: getattr(self, key) for key in self.KEYS}
        if self.test_accuracy is not None:
            result["test_accuracy"] = self.test_accuracy
            result["test_confusion"] = self.test_confusion
        if self.votes is not None:
            result["votes"] = self.votes
        if self.step_log is not None:
            result["steps"] = self.steps
        return result | {"diagnosis": self.diagnosis and asdict(self.diagnosis)}

    def summary(self) -> list[tuple[str, str]]:
        return training_summary(self)

    def __str__(self) -> str:
        if self.step_log is None:
            return table(self.summary())
        return f"{step_table(self.step_log, self.samples)}\n\n{table(self.summary())}"

    def _repr_html_(self) -> str:
        from mark1.output.report import notebook_cell

        return notebook_cell(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.epochs} epochs, accuracy {self.train_accuracy:.3f}>"


@dataclass(frozen=True, eq=False, repr=False)
class Disagreement(Attempt):
    """The hardware disagreed with the model, or hung, so nothing was measured."""

    KEYS: ClassVar[tuple[str, ...]]
    """The JSON keys of a successful run. Those that were not measured are null."""

    failure: str
    match: Literal[False] = field(default=False, init=False)

    @property
    def notes(self) -> list[str]:
        return list(self.job.notes)

    def to_json(self) -> dict[str, Any]:
        result = {key: getattr(self, key, None) for key in (*self.KEYS, "failure")}
        return result if self.step_log is None else result | {"steps": self.steps}

    def summary(self) -> list[tuple[str, str]]:
        return job_summary(self)

    def __str__(self) -> str:
        if not self.step_log:
            return table(self.summary())
        return f"{step_table(self.step_log, len(self.step_log))}\n\n{table(self.summary())}"

    def _repr_html_(self) -> str:
        return as_html(f"{self}\n\n{self.failure}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.failure}>"


def result_of(job: Job) -> Result:
    """The result of training the golden model."""
    outcome, trained = job.outcome, job.trainer.trained(job.machine)
    answers = job.trainer.answers(job.machine)
    test_answers = None if job.test is None else classify(trained, job.test.inputs)
    return Result(
        job, outcome.run, outcome.weights, outcome.kept, outcome.saturations, answers, test_answers
    )


def measurements(job: Job, verdict: Any) -> tuple[Run, Raw, Raw, int, Raw, Raw]:
    """A `Result`'s fields from the hardware. Unreadable weights are taken from the model."""
    weights = job.outcome.weights if verdict.weights is None else verdict.weights
    learned = verdict.run, weights, verdict.kept, verdict.saturations
    return *learned, verdict.train_classes, verdict.test_classes
