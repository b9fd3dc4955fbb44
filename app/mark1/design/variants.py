"""The job that a user gets by adding options to the same command."""

from dataclasses import replace
from typing import Any

from mark1.common.schema import flag_of
from mark1.design.job import Job, job_for
from mark1_golden import InputError

OPEN_TO_A_MODEL = {"epochs", "weight_bits", "weight_frac"}
"""The options that can change while a model is continued. The others conflict with the model."""


def continues_a_model(job: Job) -> bool:
    return job.basis.start.weights is not None and job.options.init is None


def variant(job: Job, changes: dict[str, Any]) -> Job | None:
    """None if the options cannot be added. Sizing the new job trains it."""
    data, test = job.training.data, job.test.data if job.test else None
    same_basis = changes.keys() <= OPEN_TO_A_MODEL
    if continues_a_model(job) and not same_basis:
        return None
    try:
        # A preset has been applied already, and would fill in any option that is cleared.
        options = replace(job.options, preset=None, **changes)
        return job_for(options, data, test, job.basis if same_basis else None)
    except InputError:
        return None


def flags(changes: dict[str, Any]) -> str:
    return " ".join(
        flag_of(name) if value is True else f"{flag_of(name)} {value}"
        for name, value in changes.items()
    )
