"""A run in a few headed lines, for the terminal and the report."""

from typing import TYPE_CHECKING

from mark1.formats import formats_summary
from mark1.job import Job
from mark1.wording import counted, linear_form, listing, printable, share, wrapped

if TYPE_CHECKING:
    from mark1.result import Result

MOST_EQUATIONS = 10
LAGGING = (
    "The last weights make no update, but earlier ones still outweigh them in the answer. "
    "Try more --epochs."
)


def job_summary(job: Job) -> list[tuple[str, str]]:
    data, machine = job.training.data, job.machine
    sizes = (
        f"{counted(len(data.features), 'sample')}, {counted(machine.sensors, 'feature')}, "
        f"{machine.classes} classes ({listing(data.classes, 5)})"
    )
    return [("data", f"{printable(data.name)}: {sizes}"), *formats_summary(job)]


def training_summary(result: "Result") -> list[tuple[str, str]]:
    scores = (
        f"{share(int(counts.trace()), int(counts.sum()))} on the {part} set"
        for part, counts in zip(("training", "test"), result.confusion.values(), strict=False)
    )
    return [
        *job_summary(result.job),
        ("training", _course(result)),
        ("boundary", _boundary(result)),
        ("accuracy", "\n".join(scores)),
    ]


def _course(result: "Result") -> str:
    machine = result.job.machine
    if machine.frozen:
        return "none: the weights are frozen"
    rule = f"{machine.rule} rule, " * (machine.rule != "classic")
    rule += "on the chip, " * bool(machine.memory)
    counts = (
        f"{counted(result.epochs, 'epoch')}, with {counted(result.updates, 'update')} "
        f"and {counted(result.saturations, 'saturation')}"
    )
    if result.diagnosis is None:
        lags = result.kept.size and result.train_accuracy < 1
        return f"{rule}converged in {counts}" + (f"\n{wrapped(LAGGING)}" if lags else "")
    return f"{rule}did not converge in {counts}\n{wrapped(result.diagnosis.message)}"


def _boundary(result: "Result") -> str:
    shown = result.model.weights[:MOST_EQUATIONS].tolist()
    sums = [linear_form(row, result.weight_names) for row in shown]
    if result.votes is not None:
        sums = [
            f"the vote of {counted(len(unit), 'vector')}" for unit in result.votes[:MOST_EQUATIONS]
        ]
    labels = [printable(label) for label in result.classes]
    if result.job.machine.units == 1:
        test = ">" if result.job.machine.fire == "gt" else ">="
        return f"{labels[1]} if {sums[0]} {test} 0, else {labels[0]}"
    lines = [f"{label}: {total}" for label, total in zip(labels, sums, strict=False)]
    if len(labels) > len(sums):
        lines.append(f"and {len(labels) - len(sums)} more, which --json gives")
    return "\n".join(["the class with the largest sum wins", *lines])
