"""The golden model a sample at a time, for a bench of the user's own."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex, SupportsInt

import numpy as np

from mark1.design.design import Design
from mark1.design.job import Job
from mark1_golden import InputError, Machine, model_of
from mark1_hdl.buses.layout import join, split


@dataclass(frozen=True)
class Step:
    """What the core makes of one sample, in raw integers. Lists have an entry for each unit."""

    sums: list[int]
    answer: int
    updated: bool
    weights: list[list[int]]
    bias: list[int]
    """The weights and the bias are those that the sample leaves."""

    @property
    def sum(self) -> int:
        """With two classes there is one unit, and so one sum."""
        if len(self.sums) > 1:
            raise InputError(f"there is a sum for each of {len(self.sums)} classes: use sums")
        return self.sums[0]


class Reference:
    """A core's model, from reset on. All values are raw integers, as the ports carry them.

    With frames, a sample here is a whole frame, one time step after another.
    """

    def __init__(self, design: Design) -> None:
        self.machine: Machine = design.machine
        self.notes = list(design.notes)
        self.samples: list[tuple[list[int], int]] = []
        """The data's inputs and class numbers, scaled and ordered as for training."""
        if isinstance(design, Job):
            inputs, labels = design.training.inputs[:].tolist(), design.training.labels.tolist()
            self.samples = list(zip(inputs, labels, strict=True))
        self.reset()

    def reset(self) -> None:
        self._model = model_of(self.machine)

    @property
    def weights(self) -> list[list[int]]:
        return [row[:-1] for row in self._model.weights.tolist()]

    @property
    def bias(self) -> list[int]:
        return [row[-1] for row in self._model.weights.tolist()]

    def step(self, inputs: Iterable[SupportsIndex], label: SupportsIndex | None = None) -> Step:
        """Answer one sample, and learn from it if it has a label."""
        row = np.array([self._checked(inputs)], self.machine.sensor_format.dtype)
        (number,) = _whole_numbers([0 if label is None else label], "the label")
        if not 0 <= number < max(self.machine.classes, self.machine.label_values):
            raise InputError(f"a label is from 0 to {self.machine.classes - 1}, not {number}")
        trace = self._model.present(row, np.array([number]), learn=label is not None)
        answer, updated = int(trace.classes[0]), bool(trace.updated[0])
        return Step(trace.sums[0].tolist(), answer, updated, self.weights, self.bias)

    def pack(self, inputs: Iterable[SupportsIndex]) -> list[int]:
        """The value of `sample_data` in each of a sample's beats."""
        values, lanes = self._checked(inputs), self.machine.port_lanes
        bits = self.machine.sensor_format.bits
        return [join(values[start : start + lanes], bits) for start in range(0, len(values), lanes)]

    def unpack(self, beats: Iterable[SupportsInt]) -> list[int]:
        """The inputs in these values of `sample_data`, which are one sample's."""
        machine, words = self.machine, [int(beat) for beat in beats]
        if len(words) != (count := machine.port_beats * machine.time_steps):
            raise InputError(f"a sample's beats number {count}, not {len(words)}")
        lanes = (split(word, machine.sensor_format, machine.port_lanes) for word in words)
        return [value for beat in lanes for value in beat][: machine.sensors * machine.time_steps]

    def unpack_sums(self, result_sums: SupportsInt) -> list[int]:
        """Each unit's signed sum, from a value of that port."""
        return split(int(result_sums), self.machine.result_format, self.machine.units)

    def _checked(self, inputs: Iterable[SupportsIndex]) -> list[int]:
        values, form = _whole_numbers(inputs, "the inputs"), self.machine.sensor_format
        if len(values) != (count := self.machine.sensors * self.machine.time_steps):
            raise InputError(f"a sample's inputs number {count}, not {len(values)}")
        for value in values:
            if not form.holds(value):
                raise InputError(
                    f"a raw input is from {form.lowest} to {form.highest}, not {value}"
                )
        return values


def _whole_numbers(values: Iterable[SupportsIndex], what: str) -> list[int]:
    try:
        return [operator.index(value) for value in values]
    except TypeError as error:
        raise InputError(f"{what} must be in raw integers: {error}") from None
