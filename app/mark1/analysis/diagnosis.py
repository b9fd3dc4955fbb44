"""Why a run did not converge, and what does better."""

import time
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mark1.analysis.advice import Adviser, wider_formats
from mark1.analysis.separability import separability_of
from mark1.common.blocks import row_blocks
from mark1.common.wording import counted, quote
from mark1.design.job import Job
from mark1.design.variants import continues_a_model, flags
from mark1_golden import Classic, model_of
from mark1_golden.fixed import Flags

SECONDS = 10
"""The time limit for one diagnosis's linear programs, and separately for its trial runs."""
TABLES_GO_ON = (
    "Tables need not converge, and more epochs can fit the noise. Judge them on a --test set."
)


@dataclass(frozen=True)
class Diagnosis:
    cause: Literal["not_separable", "too_few_bits", "too_few_epochs", "unsettled"]
    message: str


def diagnose(job: Job) -> Diagnosis:
    if job.machine.tables:
        return Diagnosis("unsettled", TABLES_GO_ON)
    deadline = time.monotonic() + SECONDS
    training, settled = job.training, True
    for number in _classes_with_errors(job):
        finding = separability_of(job.features, training.labels == number, deadline)
        if finding is None:
            settled = False
        elif not finding.separable:
            return _inseparable(job, number, finding.evidence, deadline)
    adviser = Adviser(job, SECONDS)
    if advice := adviser.wider_weights():
        fault = "saturate" if job.outcome.saturations else "round their steps"
        return Diagnosis("too_few_bits", f"Too few bits: the weights {fault}. {advice}")
    if job.outcome.run.gave_up:
        advice = adviser.longer(rule=Classic.NAME) or adviser.instead()
        limit = "This rule reached its own limit before it separated the classes."
        return Diagnosis("too_few_epochs" if settled else "unsettled", f"{limit} {advice}")
    if advice := adviser.longer():
        return Diagnosis(
            "too_few_epochs", f"Too few epochs: the classes are linearly separable. {advice}"
        )
    advice = adviser.instead_of_longer()
    if settled:
        return Diagnosis("too_few_epochs", f"The classes are linearly separable. {advice}")
    return Diagnosis(
        "unsettled",
        "The linear program reached its limit before it could tell whether the classes can be "
        f"separated. {advice}",
    )


def explain_lag(job: Job) -> str:
    """Advice for a rule that has converged, but whose average or vote still gets samples wrong."""
    adviser = Adviser(job, SECONDS)
    advice = adviser.longer() or adviser.longer(rule=Classic.NAME) or adviser.epochs_tried()
    lag = "The last weights make no update, but earlier ones still outweigh them in the answer."
    return f"{lag} {advice}"


def advise_on_shortfall(job: Job) -> str | None:
    """Advice for a rule that need not converge, where a poor score is the only sign of trouble."""
    if job.machine.tables:
        return None
    adviser = Adviser(job, SECONDS)
    if advice := adviser.frames():
        return advice
    found = adviser.wider_inputs(), adviser.balance(), adviser.tables()
    return " ".join(advice for advice in found if advice) or None


def _classes_with_errors(job: Job) -> list[int]:
    """The classes whose units still make errors with the final weights, the worst first."""
    machine, training = job.machine, job.training
    model = model_of(replace(job.trainer.trained(machine), rule=Classic()))
    numbers = np.arange(machine.classes)[-machine.units :]
    errors = np.zeros(machine.units, np.int64)
    for rows in row_blocks(training.inputs):
        wanted: Flags = training.labels[rows, None] == numbers
        errors += ((model.infer(training.inputs[rows]).sums > 0) != wanted).sum(axis=0)
    return [int(numbers[unit]) for unit in np.argsort(-errors, kind="stable") if errors[unit]]


def _inseparable(job: Job, number: int, evidence: str, deadline: float) -> Diagnosis:
    data, form = job.training.data, job.machine.scaled_format
    sides = "the two classes"
    if job.machine.units > 1:
        sides = f"class {quote(data.classes[number])} and the rest"
    if job.machine.hidden_layers:
        return Diagnosis(
            "not_separable",
            f"It never converges: these association units cannot separate {sides} ({evidence}). "
            + Adviser(job, SECONDS).instead(),
        )
    if not job.training.encoded.exact:
        unrounded = separability_of(data.features, data.known_labels == number, deadline)
        if unrounded is None:
            sides += f", as {form.bits}-bit inputs,"
        elif unrounded.separable:
            return Diagnosis(
                "too_few_bits",
                f"Too few bits: {sides} are linearly separable, but not once the inputs are "
                f"rounded and clipped to {counted(form.bits, 'bit')}. "
                + _wider_inputs(job, data.known_labels == number, deadline),
            )
        else:
            evidence = unrounded.evidence
    return Diagnosis(
        "not_separable",
        f"It never converges: {sides} are not linearly separable ({evidence}). More epochs or bits "
        f"cannot help. {Adviser(job, SECONDS).instead()}",
    )


def _wider_inputs(job: Job, positive: Flags, deadline: float) -> str:
    if continues_a_model(job):
        return "The model settles the inputs' format, so only a new one can have more bits."
    form, features = job.machine.scaled_format, job.training.data.features
    for wider in wider_formats(form):
        finding = separability_of(
            job.basis.scaling.encode(features, wider).inputs, positive, deadline
        )
        if finding and finding.separable:
            adviser = Adviser(job, SECONDS)
            changes = {"input_bits": wider.bits, "input_frac": wider.frac}
            return adviser.longer(**changes) or (
                f"They are separable at {flags(changes)}. {adviser.instead_of_longer()}"
            )
    return Adviser(job, SECONDS).instead()
