"""Works a small exercise in exact decimals, as on paper, and compares the core's run with it."""

from collections.abc import Iterator
from decimal import MAX_PREC, Decimal, localcontext
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.common.wording import number
from mark1.design.job import Job
from mark1.design.variants import continues_a_model, flags, variant
from mark1_golden import model_of
from mark1_golden.rules.classic import Rosenblatt

MOST_ROWS = 100
MOST_PRODUCTS = 20_000
"""The limits of a run that someone might work through by hand, or in a spreadsheet."""
MOST_TYPED = 64


class Decision(NamedTuple):
    """What one sample leads to, with an entry for each output unit."""

    sums: list[Any]
    updates: list[bool]


def differences_from_paper(job: Job) -> list[str]:
    """A note if some sample updates on paper and not in the machine, or the other way round."""
    if not _is_exercise(job):
        return []
    with localcontext(prec=MAX_PREC):
        paper = _on_paper(job)
        for at, (exact, own) in enumerate(zip(paper, _in_machine(job), strict=False)):
            if exact.updates != own.updates:
                return [_difference(job, at, exact, own) + _options_that_match_paper(job, paper)]
    return []


def textbook_options(job: Job) -> str | None:
    """Advice for a table that looks like a typed-in exercise, if the defaults have scaled it."""
    options, machine, table = job.options, job.machine, job.training.data.features
    chose = options.scale or options.raw_inputs or options.balance or continues_a_model(job)
    is_plain = machine.learns and not (machine.storage.vectors or machine.rule.NEEDS_MEMORY)
    is_plain &= not machine.hidden_layers
    is_typed = table.size <= MOST_TYPED and bool((table % 1 == 0).all())
    if job.basis.scaling.kind == "none" or chose or not (is_plain and is_typed):
        return None
    done = "centred and scaled"
    if job.training.order is not None:
        done = "centred, scaled and shuffled"
    back = {"scale": "none"}
    if not isinstance(machine.rule, Rosenblatt):
        done += f", and learned by {machine.rule.NAME}"
        back["rule"] = "classic"
    return (
        f"This is not the run that you would work by hand: the samples are {done}. "
        f"For that run, as with the built-in watermelon, use {flags(back)}."
    )


def _is_exercise(job: Job) -> bool:
    machine = job.machine
    if job.basis.scaling.kind != "none" or machine.hidden_layers or continues_a_model(job):
        return False
    if machine.shuffles or machine.delay or not isinstance(machine.rule, Rosenblatt):
        return False
    return len(job.training.labels) <= MOST_ROWS and _most_epochs(job) > 0


def _most_epochs(job: Job) -> int:
    products = len(job.training.labels) * job.machine.units * (job.machine.inputs + 1)
    return min(job.options.epoch_limit, MOST_PRODUCTS // products)


def _decimals(values: ArrayLike) -> NDArray[Any]:
    """The numbers as they were typed: 0.1, and not the float that is nearest to it."""
    array = np.asarray(values)
    return np.array([Decimal(str(value)) for value in array.flat]).reshape(array.shape)


def _on_paper(job: Job) -> list[Decision]:
    machine, options, samples = job.machine, job.options, job.training
    rows = samples.data.samples_of(samples.data.features, samples.order)
    inputs = np.column_stack([_decimals(rows), [1] * len(rows)])
    should_fire = samples.labels[:, None] == np.arange(machine.classes)[-machine.units :]
    given = options.given_weights()
    start = machine.weight_format.real(machine.initial_weights) if given is None else given
    weights, rate = _decimals(start).reshape(machine.units, -1), Decimal(str(options.learning_rate))
    margin = machine.rule.margin if options.margin is None else Decimal(str(options.margin))
    run = []
    for _ in range(_most_epochs(job)):
        for x, d in zip(inputs, should_fire, strict=True):
            sums, signs = weights @ x, np.where(d, 1, -1).astype(object)
            fires = sums >= 0 if machine.fire == "ge" else sums > 0
            wrong = fires != d if margin is None else signs * sums <= margin
            weights[wrong] += np.outer(rate * signs[wrong], x)
            run.append(Decision(sums.tolist(), wrong.tolist()))
        if not any(any(each.updates) for each in run[-len(rows) :]):
            break
    return run


def _in_machine(job: Job) -> Iterator[Decision]:
    samples = job.training
    for trace in model_of(job.machine).course(samples.inputs, samples.labels, _most_epochs(job)):
        yield from map(Decision, trace.sums.tolist(), (trace.moves != 0).tolist())


def _difference(job: Job, at: int, exact: Decision, own: Decision) -> str:
    epoch, row = divmod(at, len(job.training.labels))
    if job.training.order is not None:
        row = int(job.training.order[row])
    unit = int(np.argmax(np.not_equal(exact.updates, own.updates)))
    cause = "rounding"
    if job.outcome.saturations or job.training.encoded.clipped.any():
        cause = "rounding or saturation"
    here = float(job.machine.sum_format.real(own.sums[unit]))
    updater = "the paper's run" if exact.updates[unit] else "the machine"
    return (
        f"{cause} makes this run differ from the same one on paper, in exact decimals, from sample "
        f"{row + 1} of epoch {epoch + 1}: its sum is {number(exact.sums[unit])} on paper and "
        f"{number(here)} here, so only {updater} updates"
    )


def _options_that_match_paper(job: Job, paper: list[Decision]) -> str:
    """Multiplying the rate, the weights and the margin alike changes no decision on paper."""
    options, wanted = job.options, [each.updates for each in paper]
    last_epoch = wanted[-len(job.training.labels) :]
    if _most_epochs(job) < options.epoch_limit and any(map(any, last_epoch)):
        return ""  # Only the start of the paper's run is known.
    given = {
        "rate": options.learning_rate,
        "init": options.given_weights(),
        "margin": options.margin,
    }
    typed = {name: _decimals(value).ravel() for name, value in given.items() if value is not None}
    for factor in (10, 100, 1000, 10_000):
        scaled = {name: (values * factor).astype(float) for name, values in typed.items()}
        texts = {name: ",".join(number(v, 17) for v in values) for name, values in scaled.items()}
        other = variant(job, {n: text if n == "init" else float(text) for n, text in texts.items()})
        if other and [each.updates for each in _in_machine(other)][: len(paper)] == wanted:
            return f"; {flags(texts)} makes the paper's updates, at {factor:,} times its weights"
    return ""
