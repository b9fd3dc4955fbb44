"""Rosenblatt's association layer: fixed, random threshold units between the inputs and learning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mark1_golden import seeded
from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Raw
from mark1_golden.layers.columns import by_columns
from mark1_golden.layers.layer import Layer
from mark1_golden.limits import MAX_INPUTS
from mark1_tools.wording import counted

MAX_SENSOR_BITS = 32
MAX_CONNECTIONS = 32
FIRING = Format(1, signed=False)
"""What an association unit gives the learning units."""


@dataclass(frozen=True, kw_only=True)
class Association(Layer):
    """A unit fires when its excitatory inputs minus its inhibitory ones reach its threshold.

    With `width`, the sensors are an image, row by row, and each unit is wired within a square of
    side `window`. With no `threshold`, each unit's passes through a random point whose raw values
    lie in `span`.
    """

    NAME = "association"

    units: int
    seed: int = 0
    excitatory: int = 4
    inhibitory: int = 3
    threshold: int | None = None
    span: tuple[int, int] = (0, 1)
    width: int | None = None
    window: int = 8

    def __post_init__(self) -> None:
        require_range("inputs", self.sensors, 1, MAX_INPUTS)
        require_range("input bits of an association layer", self.format.bits, 1, MAX_SENSOR_BITS)
        require_range("association units", self.units, 1, MAX_INPUTS)
        require_range("excitatory connections", self.excitatory, 1, MAX_CONNECTIONS)
        require_range("inhibitory connections", self.inhibitory, 0, MAX_CONNECTIONS)
        require_range("pixels across a window", self.window, 1, MAX_INPUTS)
        if self.width is not None and (self.width < 1 or self.sensors % self.width):
            raise InputError(f"{self.sensors} inputs do not make rows of {self.width}")
        if not self.format.lowest <= self.span[0] <= self.span[1] <= self.format.highest:
            raise InputError(f"the span {self.span} is not a range of {self.format} inputs")
        low, high = self.sum_range
        if self.threshold is not None and not low < self.threshold <= high:
            ends = " to ".join(f"{end:g}" for end in self.format.real([low, high]))
            raise InputError(
                f"a unit's sum runs from {ends}, so at this threshold it never changes"
            )

    @property
    def outputs(self) -> int:
        return self.units

    @property
    def output_format(self) -> Format:
        return FIRING

    @property
    def summary(self) -> str:
        wiring = f"each with {self.excitatory} + {self.inhibitory} connections"
        return f"{counted(self.units, 'association unit')}, {wiring}"

    @property
    def default_lanes(self) -> int:
        return 1  # Each lane needs its own copies of the sample.

    def lanes_in(self, lanes_out: int) -> int:
        return 1

    @property
    def connections(self) -> int:
        return self.excitatory + self.inhibitory

    @property
    def sum_range(self) -> tuple[int, int]:
        low, high = self.format.lowest, self.format.highest
        return (
            self.excitatory * low - self.inhibitory * high,
            self.excitatory * high - self.inhibitory * low,
        )

    @cached_property
    def wiring(self) -> Raw:
        """The sensors of each unit, the excitatory ones first. One may come up more than once."""
        picks = seeded.integers("wiring", self.seed, self.units, self.connections + 1, 2)
        if self.width is None:
            return picks[:, 1:, 0] % self.sensors
        retina = np.array([self.sensors // self.width, self.width])
        window = np.minimum(retina, self.window)
        places = picks[:, :1] % (retina - window + 1) + picks[:, 1:] % window
        sensors: Raw = places[..., 0] * self.width + places[..., 1]
        return sensors

    @cached_property
    def thresholds(self) -> Raw:
        if self.threshold is not None:
            return np.full(self.units, self.threshold)
        low, high = self.span
        draws = seeded.integers("thresholds", self.seed, self.units, self.connections + 1)
        # A sensor may be wired more than once: its first connection takes its whole weight.
        same = self.wiring[:, :, None] == self.wiring[:, None, :]
        signs = np.repeat([1, -1], [self.excitatory, self.inhibitory])
        weights = np.where(same.argmax(axis=2) == np.arange(self.connections), same @ signs, 0)
        point = low + draws[:, 1:] % (high - low + 1)
        least, most = (
            end(weights * low, weights * high).sum(axis=1) for end in (np.minimum, np.maximum)
        )
        # Kept off the very edge, where a unit would fire always or never.
        thresholds: Raw = np.clip((weights * point).sum(axis=1) + draws[:, 0] % 2, least + 1, most)
        return thresholds

    def respond(self, sensed: Raw) -> Raw:
        return by_columns(self._fired, sensed, self.units, FIRING.dtype)

    def _fired(self, columns: Raw) -> Raw:
        # Wide enough for any partial sum.
        wide = Format(self.format.bits + self.connections.bit_length() + 1).dtype
        columns, totals = columns.astype(wide), np.zeros((self.units, columns.shape[1]), wide)
        for sensors in self.wiring.T[: self.excitatory]:
            totals += columns[sensors]
        for sensors in self.wiring.T[self.excitatory :]:
            totals -= columns[sensors]
        return (totals >= self.thresholds.astype(wide)[:, None]).view(FIRING.dtype)
