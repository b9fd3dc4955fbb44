"""What every layer says of itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from mark1_golden.fixed import Format, Raw


@dataclass(frozen=True, kw_only=True)
class Layer(ABC):
    """Maps a whole sample to a whole sample, and keeps nothing between samples.

    The defaults are those of a layer that gives one value for each that it takes.
    """

    NAME: ClassVar[str]
    """Its key in a model file, and the name of its circuit's file in `mark1_hdl.layers`."""
    OUTPUT_NAME: ClassVar[str] = "input"
    """What waveforms call one of its outputs."""

    sensors: int
    format: Format
    """How many values it takes for a sample, and their format."""

    @abstractmethod
    def respond(self, sensed: Raw) -> Raw:
        """Takes and gives a row of raw values for each sample."""

    @property
    def outputs(self) -> int:
        return self.sensors

    @property
    def output_format(self) -> Format:
        return self.format

    @property
    def weighted_inputs(self) -> tuple[int, Format]:
        """If it is the last layer: how many inputs the output units weight, and their format."""
        return self.outputs, self.output_format

    @property
    def role(self) -> str:
        """A machine has at most one layer in each role. The fingerprint knows it by this name."""
        return self.NAME

    @property
    def summary(self) -> str:
        """A few words for the commands to print."""
        return self.NAME

    @property
    def raw_values(self) -> dict[str, Any]:
        """What it adds to `raw` in a result's JSON."""
        return {}

    @property
    def default_lanes(self) -> int | None:
        """For the core behind it. None leaves the choice to the core."""
        return None

    def lanes_in(self, lanes_out: int) -> int:
        """The values that it takes in one clock, if it is to give so many in one clock."""
        return lanes_out


def through(layers: Sequence[Layer], samples: Raw) -> Raw:
    for layer in layers:
        samples = layer.respond(samples)
    return samples


def inputs_behind(layers: Sequence[Layer], sensors: int, form: Format) -> tuple[int, Format]:
    """A network's `inputs` and `input_format`, for samples of so many values in this format."""
    return layers[-1].weighted_inputs if layers else (sensors, form)
