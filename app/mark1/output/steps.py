"""The table of --steps."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from mark1.analysis.steps import Step, Steps
from mark1.common.wording import printable, wrapped

FIRST_SHOWN, LAST_SHOWN = 40, 10
CELL, MOST_UNITS = 26, 3
"""The characters of a list of numbers, and the units whose new weights a row shows."""
MEASURED = {"sums": "sums", "classes": "answers", "history": "weights"}


class StepTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    caption: str

    def __str__(self) -> str:
        from tabulate import tabulate  # slow to import

        sides = ["right"] * (len(self.headings) - 1) + ["left"]
        text = tabulate(self.rows, self.headings, "plain", disable_numparse=True, colalign=sides)
        return "\n".join([*map(str.rstrip, text.splitlines()), wrapped(self.caption)])


def step_table(steps: Steps, presented: int) -> StepTable:
    """`presented` is the length of the whole run, or of its part up to a mismatch."""
    machine, every = steps.job.machine, list(steps)
    inputs, weights = "inputs", "new weights; bias"
    if not machine.reads_every_weight:
        inputs, weights = "addresses", "new weights there"
    sums = "sums" if machine.units > 1 else "sum"
    headings = ["epoch", "row", inputs, sums, "answer", "label", weights]
    is_cut = len(every) > FIRST_SHOWN + LAST_SHOWN
    rows = [_row(steps, step) for step in (every[:FIRST_SHOWN] if is_cut else every)]
    if is_cut:
        rows.append(["...", *[""] * (len(headings) - 1)])
        rows += [_row(steps, step) for step in every[-LAST_SHOWN:]]
    remarks = _remarks(steps)
    if is_cut or len(every) < presented:
        kept = "all" if len(every) == presented else f"the first {len(every):,}"
        remarks.append(f"The run has {presented:,} steps, and --json gives {kept} of them.")
    return StepTable(headings, rows, " ".join(remarks))


def _row(steps: Steps, step: Step) -> list[str]:
    machine, values = steps.job.machine, steps.as_json(step)
    names = [printable(label) for label in steps.job.layout.classes]
    moved = []
    for unit in (step.before != step.after).any(axis=1).nonzero()[0]:
        text = _numbers(values["weights"][unit])
        if machine.has_bias:
            text += f"; {_numbers([values['bias'][unit]])}"
        moved.append(f"{names[unit]}: {text}" if machine.units > 1 else text)
    if len(moved) > MOST_UNITS:
        moved[MOST_UNITS - 1 :] = [f"and {len(moved) - MOST_UNITS + 1} more"]
    return [
        str(step.epoch),
        str(step.row),
        _numbers(values["inputs"]),
        _numbers(values["sum"] if machine.units > 1 else [values["sum"]]),
        names[step.answer],
        names[step.label],
        "\n".join(moved),
    ]


def _numbers(values: Sequence[float]) -> str:
    """As many of the values as fit a cell."""
    texts = [f"{v:.0f}" if v.is_integer() or abs(v) > 99 else f"{v:.3g}" for v in values[:CELL]]
    return textwrap.shorten(", ".join(texts), CELL, placeholder=" ...")


def _remarks(steps: Steps) -> list[str]:
    job, machine = steps.job, steps.job.machine
    remarks = ["Weights are shown where they change."]
    if machine.hidden_layers and machine.reads_every_weight:
        remarks.append(f"The inputs are the {machine.layers[-1].NAME} layer's outputs.")
    elif job.basis.scaling.kind == "standard" and not machine.hidden_layers:
        remarks.append("All values are the core's own, after centring and scaling.")
    if machine.rule.margin_on(machine) is not None:
        remarks.append("A right answer updates too if its sum is within the margin.")
    if machine.storage.vectors:
        remarks.append(f"These are the working weights, from which {machine.rule} keeps its own.")
    if machine.delay:
        remarks.append(f"Each row takes the update of the sample {machine.delay} above it.")
    if machine.delay and not machine.reads_every_weight:
        remarks.append("It shows only where both samples address the same weights.")
    if steps.measured is not None:
        from_model = [name for key, name in MEASURED.items() if key not in steps.measured]
        if len(from_model) == len(MEASURED):
            remarks.append("These are the model's steps: no port shows the hardware's.")
        elif from_model:
            remarks.append(f"The {' and '.join(from_model)} are the model's: no port shows them.")
        else:
            remarks.append("The sums, answers and weights were read from the simulated hardware.")
    return remarks
