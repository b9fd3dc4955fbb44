"""A run in a few headed lines, for the terminal and the report."""

import numpy as np

from mark1.analysis.boundary import DIGITS, Boundary
from mark1.analysis.metrics import Attempt, Metrics
from mark1.analysis.paper import textbook_options
from mark1.analysis.scores import hidden_by_accuracy
from mark1.common.wording import (
    MOST_TERMS,
    counted,
    linear_form,
    listing,
    number,
    printable,
    quote,
    share,
    wrapped,
)
from mark1.data import Dataset
from mark1.design.formats import formats_summary
from mark1_golden import Tables

MOST_EQUATIONS = 10
GOES_ON = "This rule goes on learning from the samples near the boundary, and need not converge."
PARTS = {"train": "training", "test": "test"}


def shape_of(data: Dataset) -> str:
    sample, feature = ("frame", "channel") if data.framing else ("sample", "feature")
    return f"{counted(data.count, sample)}, {counted(data.features.shape[1], feature)}"


def job_summary(attempt: Attempt) -> list[tuple[str, str]]:
    data, machine = attempt.job.training.data, attempt.job.machine
    sizes = (
        f"{shape_of(data)}, "
        f"{machine.classes} classes ({listing(data.classes, 5)}), "
        f"{_source_of_labels(attempt)}"
    )
    return [("data", f"{printable(data.name)}: {sizes}"), *formats_summary(attempt.job)]


def _source_of_labels(attempt: Attempt) -> str:
    data = attempt.job.training.data
    if data.recordings is not None and not data.layout.label_name:
        return f"from {counted(len(np.unique(data.recordings)), 'file')}"
    return f"label column {quote(attempt.label)}"


def by_hand_summary(attempt: Attempt) -> list[tuple[str, str]]:
    advice = textbook_options(attempt.job)
    return [("by hand", wrapped(advice))] if advice else []


def training_summary(result: Metrics) -> list[tuple[str, str]]:
    return [
        ("accuracy", "\n".join(_accuracy(result))),
        *job_summary(result),
        *by_hand_summary(result),
        ("training", _training(result)),
        ("boundary", "\n".join(_boundary(result))),
    ]


def _training(result: Metrics) -> str:
    machine = result.job.machine
    if not machine.learns:
        return "none: the weights are frozen"
    place = "on the chip, " if machine.memory else ""
    counts = (
        f"{counted(result.epochs, 'epoch')}, with {counted(result.updates, 'update')} "
        f"and {counted(result.saturations, 'saturation')}"
    )
    if result.diagnosis is not None:
        return f"{place}did not converge in {counts}\n{wrapped(result.diagnosis.message)}"
    if result.converged:
        lines = [f"{place}converged in {counts}", wrapped(result.lag or "")]
    else:
        lines = [f"{place}{counts}", GOES_ON, wrapped(result.advice or "")]
    return "\n".join(filter(None, lines))


def _accuracy(result: Metrics) -> list[str]:
    lines = []
    for part, counts in result.confusions.items():
        hits, sizes = counts.diagonal().tolist(), counts.sum(axis=1).tolist()
        lines.append(f"{share(sum(hits), sum(sizes))} on the {PARTS[part]} set")
        lines += hidden_by_accuracy(hits, sizes, result.classes)
    return lines


def _boundary(result: Metrics) -> list[str]:
    """The equations, with all that is needed to apply them, if that is short enough to read."""
    machine = result.job.machine
    if machine.tables:
        return _tables(result, machine.tables)
    if result.votes is not None:
        vectors = counted(sum(map(len, result.votes)), "weight vector")
        return [f"a vote of {vectors}, which --json gives"]
    if machine.inputs > MOST_TERMS or machine.units > MOST_EQUATIONS:
        sums = "a weighted sum" if machine.units == 1 else f"{machine.units} weighted sums"
        sums += f" of {counted(machine.inputs, 'input')}"
        return [f"{sums}; --json gives the weights"]
    if result.boundary is None:
        return _equations(result, DIGITS[0])
    digits = result.boundary.digits_needed(result.answered)
    boundary = result.boundary.printed(digits)
    lines = _equations(result, digits)
    if boundary.clips or boundary.rounds:
        lines += _limits(result, boundary, digits)
    if any((ties := boundary.differences(result.answered)).values()):
        lines.append(
            wrapped(
                f"For {_answers(ties)}, a tie is too close for decimals to settle. The machine's "
                "integers do, and --json gives them as raw and scaling."
            )
        )
    return lines


def _tables(result: Metrics, layer: Tables) -> list[str]:
    total = "the sum of one weight from each table"
    answer = f"each class has {total}, and the largest wins"
    if result.job.machine.units == 1:
        answer = _either_class(result, total)
    names = [result.columns[sensor] for sensor in layer.most_compared]
    return [answer, wrapped(f"the features compared, most often first: {listing(names, 5)}")]


def _either_class(result: Metrics, total: str) -> str:
    first, second = map(printable, result.classes)
    return f"{second} if {total} {'>' if result.job.machine.fire == 'gt' else '>='} 0, else {first}"


def _equations(result: Metrics, digits: int) -> list[str]:
    sums = [linear_form(row, result.weight_names, digits) for row in result.model.weights.tolist()]
    if result.job.machine.units == 1:
        return [_either_class(result, sums[0])]
    spare = result.model.layout.spare
    taught = (n for n in range(len(sums)) if n not in spare)
    lines = [f"{printable(result.classes[n])}: {sums[n]}" for n in taught]
    return ["the class with the largest sum wins", *lines]


def _limits(result: Metrics, boundary: Boundary, digits: int) -> list[str]:
    limits, changed = boundary.limits, result.limits["changed_answers"]
    action = "clipped to its limits"
    if boundary.rounds:
        action += " and rounded to the nearest step (halves outward)"
    lines = [wrapped(f"Each feature is first {action}, which changes {_answers(changed)}:")]
    for n, name in enumerate(result.columns):
        low, high, step, offset = (number(values[n], digits) for values in vars(limits).values())
        steps = f", in steps of {step} from {offset}" if boundary.rounds else ""
        lines.append(f"  {printable(name)}: {low} to {high}{steps}")
    return lines


def _answers(counts: dict[str, int]) -> str:
    """As in `3 training answers and 1 test answer`."""
    return " and ".join(
        counted(count, f"{PARTS[part]} answer") for part, count in counts.items() if count
    )
