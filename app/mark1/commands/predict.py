"""`mark1 predict`: a saved model's answers."""

import warnings
from dataclasses import dataclass
from typing import Any

import click
from numpy.typing import ArrayLike

from mark1.commands import common
from mark1.common.schema import given
from mark1.common.validation import type_checked
from mark1.common.wording import printable
from mark1.data import SETTLED_BY_A_LAYOUT, Label, ReadOptions
from mark1.data.scaling import InputLossWarning
from mark1.data.sources import Data, read_like
from mark1.design.job import notes_on
from mark1.design.prepare import ModelSource, as_model
from mark1.model.learning import classify
from mark1.model.model import scores
from mark1_golden import Machine, Raw


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: list[Label]
    clipped: int
    notes: list[str]
    machine: Machine
    inputs: Raw

    def to_json(self) -> dict[str, Any]:
        return {
            "labels": self.labels,
            "scores": scores(self.machine, self.inputs).tolist(),
            "clipped": self.clipped,
            "notes": self.notes,
        }

    def __str__(self) -> str:
        lines = {label: printable(label) for label in set(self.labels)}
        return "\n".join(lines[label] for label in self.labels)


@type_checked
def predict(model: ModelSource, data: Data | ArrayLike, **reading: Any) -> list[Label]:
    """The label that the model gives each row or frame. Warns if values were clipped or rounded."""
    predictions = _predictions(model, data, reading)
    for note in predictions.notes:
        warnings.warn(note, InputLossWarning, stacklevel=3)
    return predictions.labels


def _predictions(
    source: ModelSource, data: Data | ArrayLike, reading: dict[str, Any]
) -> Predictions:
    model = as_model(source)
    classes = model.layout.classes
    samples = read_like(data, model.layout, given(reading), need_labels=False)
    encoded = model.encode(samples.features)
    inputs = samples.samples_of(encoded.inputs)
    labels = [classes[number] for number in classify(model.machine, inputs).tolist()]
    notes = notes_on(samples, encoded)
    return Predictions(labels, int(encoded.clipped.sum()), notes, model.machine, inputs)


@common.command("predict", "as_json")
@click.argument("model")
@click.argument("data")
@common.json_option
@common.options_from(ReadOptions, without=SETTLED_BY_A_LAYOUT)
def command(model: str, data: str, as_json: bool, **reading: Any) -> None:
    """Print a saved model's label for each row or frame, one a line."""
    common.show(_predictions(model, data, reading), as_json)
