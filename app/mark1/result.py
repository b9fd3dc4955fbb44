"""What training led to, whether the model or the simulated hardware did it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from mark1.data import Label
from mark1.data.wording import counted, listing
from mark1.design import Design
from mark1.diagnosis import Diagnosis, diagnose
from mark1.job import Job, Samples
from mark1.model import Model, feature_names, starting_from
from mark1.wording import linear_form, printable, share, table, wrapped
from mark1_golden import Machine, Raw, Run

MOST_EQUATIONS = 10
LAGGING = (
    "The last weights make no update, but earlier ones still outweigh them in the answer. "
    "Try more --epochs."
)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Each key of `to_json()` is also an attribute, and `str()` gives the readable summary."""

    KEYS: ClassVar[tuple[str, ...]] = (
        *("converged", "epochs", "updates", "samples", "saturations", "updates_by_epoch"),
        *("classes", "columns", "weights", "bias", "raw", "scaling", "clipped"),
        *("train_accuracy", "notes"),
    )

    job: Job
    run: Run
    registers: Raw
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
        return list(feature_names(self.job.layout))

    @property
    def weight_names(self) -> list[str]:
        machine = self.job.machine
        return [f"a{n}" for n in range(machine.inputs)] if machine.association else self.columns

    @cached_property
    def model(self) -> Model:
        job = self.job
        return Model(
            starting_from(job.machine, self.registers, self.kept), job.basis.scaling, job.layout
        )

    @property
    def weights(self) -> list[list[float]]:
        return [row[:-1] for row in self.model.weights.tolist()]

    @property
    def bias(self) -> list[float]:
        return [row[-1] for row in self.model.weights.tolist()]

    @property
    def raw(self) -> dict[str, Any]:
        weights, bias = self.registers[:, :-1].tolist(), self.registers[:, -1].tolist()
        kept = {"kept": self.kept.tolist()} if self.kept.size else {}
        return {"weights": weights, "bias": bias, **kept, **formats_json(self.job.machine)}

    @property
    def votes(self) -> list[list[dict[str, Any]]] | None:
        """For the voted rule: each unit's vectors that have a say, in the data's units."""
        if self.job.machine.storage.vectors < 2:
            return None
        real = self.job.machine.weight_format.real
        return [
            [
                {"count": count, "weights": vector[:-1], "bias": vector[-1]}
                for count, vector in zip(
                    unit[:, -1].tolist(),
                    self.model.in_data_units(real(unit[:, :-1])).tolist(),
                    strict=True,
                )
                if count
            ]
            for unit in self.kept
        ]

    @property
    def scaling(self) -> dict[str, Any]:
        return self.job.basis.scaling.to_json()

    @property
    def clipped(self) -> dict[str, int]:
        """How many values did not fit the inputs' format."""
        return {part: int(samples.encoded.clipped.sum()) for part, samples, _ in self._parts()}

    @cached_property
    def confusion(self) -> dict[str, Raw]:
        """For "train", and "test" if there is one: counts by true class and by answer."""
        count = len(self.classes)
        return {
            part: np.bincount(samples.labels * count + answers, minlength=count**2).reshape(
                count, -1
            )
            for part, samples, answers in self._parts()
        }

    @property
    def train_accuracy(self) -> float:
        return _accuracy(self.confusion["train"])

    @property
    def test_accuracy(self) -> float | None:
        return _accuracy(self.confusion["test"]) if "test" in self.confusion else None

    @property
    def notes(self) -> list[str]:
        return list(self.job.notes)

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        """Why training did not converge. Worked out on first use, which can take seconds."""
        return None if self.converged else diagnose(self.job)

    def to_json(self) -> dict[str, Any]:
        result = {key: getattr(self, key) for key in self.KEYS}
        if self.test_accuracy is not None:
            result["test_accuracy"] = self.test_accuracy
        if self.votes is not None:
            result["votes"] = self.votes
        return result | {"diagnosis": self.diagnosis and asdict(self.diagnosis)}

    def summary(self) -> list[tuple[str, str]]:
        scores = (
            f"{share(int(counts.trace()), int(counts.sum()))} on the {part} set"
            for part, counts in zip(("training", "test"), self.confusion.values(), strict=False)
        )
        return [
            *job_summary(self.job),
            ("training", self._course()),
            ("boundary", self._boundary()),
            ("accuracy", "\n".join(scores)),
        ]

    def __str__(self) -> str:
        return table(self.summary())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.epochs} epochs, accuracy {self.train_accuracy:.3f}>"

    def _parts(self) -> list[tuple[str, Samples, Raw]]:
        parts = [("train", self.job.training, self.train_classes)]
        if self.job.test is not None and self.test_classes is not None:
            parts.append(("test", self.job.test, self.test_classes))
        return parts

    def _course(self) -> str:
        machine = self.job.machine
        if machine.frozen:
            return "none: the weights are frozen"
        rule = f"{machine.rule} rule, " * (machine.rule != "classic")
        rule += "on the chip, " * bool(machine.memory)
        counts = (
            f"{counted(self.epochs, 'epoch')}, with {counted(self.updates, 'update')} "
            f"and {counted(self.saturations, 'saturation')}"
        )
        if self.diagnosis is None:
            lags = machine.storage.vectors and self.train_accuracy < 1
            return f"{rule}converged in {counts}" + (f"\n{wrapped(LAGGING)}" if lags else "")
        return f"{rule}did not converge in {counts}\n{wrapped(self.diagnosis.message)}"

    def _boundary(self) -> str:
        shown = self.model.weights[:MOST_EQUATIONS].tolist()
        sums = [linear_form(row, self.weight_names) for row in shown]
        if self.votes is not None:
            sums = [
                f"the vote of {counted(len(unit), 'vector')}"
                for unit in self.votes[:MOST_EQUATIONS]
            ]
        labels = [printable(label) for label in self.classes]
        if self.job.machine.units == 1:
            test = ">" if self.job.machine.fire == "gt" else ">="
            return f"{labels[1]} if {sums[0]} {test} 0, else {labels[0]}"
        lines = [f"{label}: {total}" for label, total in zip(labels, sums, strict=False)]
        if len(labels) > len(sums):
            lines.append(f"and {len(labels) - len(sums)} more, which --json gives")
        return "\n".join(["the class with the largest sum wins", *lines])


def job_summary(job: Job) -> list[tuple[str, str]]:
    data, machine = job.training.data, job.machine
    sizes = (
        f"{counted(len(data.features), 'sample')}, {counted(machine.sensors, 'feature')}, "
        f"{machine.classes} classes ({listing(data.classes, 5)})"
    )
    return [("data", f"{printable(data.name)}: {sizes}"), *formats_summary(job)]


def formats_summary(design: Design) -> list[tuple[str, str]]:
    machine = design.machine
    scaled = ", centred and scaled" * (design.basis.scaling.kind == "standard")
    inputs, layer = f"{machine.scaled_format}{scaled}", machine.association
    if machine.conditioning:
        inputs = f"{machine.sensor_format}, scaled on the chip to {machine.scaled_format}"
    rows = [("inputs", inputs)]
    if layer:
        wiring = f"each with {layer.excitatory} + {layer.inhibitory} connections"
        rows.append(("layer", f"{counted(layer.units, 'association unit')}, {wiring}"))
    return [
        *rows,
        ("weights", str(machine.weight_format)),
        ("sum", str(machine.sum_format)),
    ]


def formats_json(machine: Machine) -> dict[str, Any]:
    formats = {
        "input_format": machine.scaled_format,
        "weight_format": machine.weight_format,
        "sum_format": machine.sum_format,
        "raw_input_format": machine.conditioning and machine.sensor_format,
    }
    return {name: asdict(form) for name, form in formats.items() if form}


def _accuracy(confusion: Raw) -> float:
    return float(confusion.trace() / confusion.sum())
