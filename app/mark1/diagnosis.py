"""Why a run did not converge, and what to try."""

import time
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mark1.blocks import row_blocks
from mark1.design import design_for, rounds_steps
from mark1.job import Job
from mark1.model import starting_from
from mark1.separability import settle
from mark1.wording import counted, quote
from mark1_golden import InputError, model_of
from mark1_golden.trace import Flags

SECONDS = 10
"""For all the linear programs of one diagnosis."""


@dataclass(frozen=True)
class Diagnosis:
    cause: Literal["not_separable", "too_few_bits", "too_few_epochs", "unsettled"]
    message: str


def diagnose(job: Job) -> Diagnosis:
    deadline = time.monotonic() + SECONDS
    training, settled = job.training, True
    for number in _classes_with_errors(job):
        finding = settle(job.features, training.labels == number, deadline)
        if finding is None:
            settled = False
        elif not finding.separable:
            return _inseparable(job, number, finding.evidence, deadline)
    if (narrow := _narrow_weights(job)) is not None:
        return narrow
    if not settled:
        return Diagnosis(
            "unsettled",
            "The linear program reached its limit before it could tell whether the classes can be "
            "separated. Try more --epochs: if the updates per epoch stop falling, they overlap.",
        )
    if job.outcome.run.gave_up:
        return Diagnosis(
            "too_few_epochs",
            "The classes are linearly separable, but so narrowly that this rule reached its own "
            "limit first. Try --rule classic with many --epochs.",
        )
    advice = f"Try --epochs {min(10 * job.options.epoch_limit, 1_000_000)}"
    if job.basis.scaling.kind == "none" and not job.machine.association:
        advice += ", or --scale standard, which usually needs fewer"
    if _weights_lose_bits(job):
        advice += ". The weights also saturate or round their steps, so they may need more bits"
    return Diagnosis(
        "too_few_epochs", f"Too few epochs: the classes are linearly separable. {advice}."
    )


def _classes_with_errors(job: Job) -> list[int]:
    """Those whose units the final weights do not show to be separable, the worst first."""
    machine, training = job.machine, job.training
    model = model_of(
        starting_from(replace(machine, rule="classic", kept=None), job.outcome.weights)
    )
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
    if job.machine.association:
        return Diagnosis(
            "not_separable",
            f"It never converges: these association units cannot separate {sides} ({evidence}). "
            "Try more --a-units, or another --seed.",
        )
    if not job.training.encoded.exact:
        assert data.labels is not None
        unrounded = settle(data.features, data.labels == number, deadline)
        if unrounded is None:
            sides += f", as {form.bits}-bit inputs,"
        elif unrounded.separable:
            return Diagnosis(
                "too_few_bits",
                f"Too few bits: {sides} are linearly separable, but not once the inputs are "
                f"rounded and clipped to {counted(form.bits, 'bit')}. Try --input-bits "
                f"{form.bits + 4} --input-frac {form.frac + 2}, or more.",
            )
        else:
            evidence = unrounded.evidence
    others = ""
    if job.machine.rule == "classic":
        others = ", or --rule pocket or averaged for the best flat one"
    elif "goal" in job.machine.learning.SETTINGS and job.machine.goal == "margin":
        others = ", or --goal count for the best flat one"
    return Diagnosis(
        "not_separable",
        f"It never converges: {sides} are not linearly separable ({evidence}). More epochs or bits "
        f"cannot help. Try --a-units for a boundary that bends{others}.",
    )


def _weights_lose_bits(job: Job) -> bool:
    return job.outcome.saturations > 0 or rounds_steps(job.machine)


def _narrow_weights(job: Job) -> Diagnosis | None:
    """The weights are to blame if the same run converges with ample ones."""
    if not _weights_lose_bits(job):
        return None
    try:
        options = replace(job.options, weight_bits=None, weight_frac=None)
        ample = design_for(options, job.basis, job.trainer).machine
    except InputError:
        return None
    run, form = job.trainer.outcome(ample).run, ample.weight_format
    if not run.converged:
        return None
    fault = "saturate" if job.outcome.saturations else "round their steps"
    return Diagnosis(
        "too_few_bits",
        f"Too few bits: the weights {fault}. With --weight-bits {form.bits} --weight-frac "
        f"{form.frac}, training converges in {counted(run.epochs, 'epoch')}.",
    )
