"""What a rule learns on: the layers, the output units and the order of the samples."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, TypeVar

import numpy as np

from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Flags, Format, Raw, Rows
from mark1_golden.layers import LAYERS
from mark1_golden.layers.conditioning import Conditioning
from mark1_golden.layers.frames import FrameUnits
from mark1_golden.layers.layer import Layer, through
from mark1_golden.layers.tables import Tables
from mark1_golden.limits import MAX_BITS, MAX_CLASSES, MAX_FRAC, MAX_INPUTS, MAX_MEMORY, MAX_STORED

L = TypeVar("L", bound=Layer)


@dataclass(frozen=True, kw_only=True)
class Network:
    """A perceptron with `inputs` inputs that tells `classes` classes apart.

    A sample has `sensors` values. The `layers` turn them into the `features` that the datapath
    takes. An output unit has a weight for each of the `inputs`, which are those features, except
    behind tables: there each feature is an address, which picks one of its table's inputs.
    """

    inputs: int
    input_format: Format
    weight_format: Format
    classes: int = 2
    fire: Literal["gt", "ge"] = "gt"
    init: Rows | None = field(default=None, repr=False)
    """The raw weights at reset: a row for each output unit, with the bias last. None is zeros."""
    layers: tuple[Layer, ...] = field(default=(), repr=False)
    """The layers, in the order in which a sample passes through them."""
    memory: int = 0
    """Samples that the on-chip trainer holds. 0: there is no trainer."""
    reshuffle: bool = False
    seed: int = 0
    delay: int = 0
    """Sample n sees the updates of the samples up to n - 1 - delay."""

    def __post_init__(self) -> None:
        self._check_shape()
        self._check_layers()
        self._check_arithmetic()
        self._check_init()

    def layer(self, kind: type[L]) -> L | None:
        return next((layer for layer in self.layers if isinstance(layer, kind)), None)

    @cached_property
    def conditioning(self) -> Conditioning | None:
        return self.layer(Conditioning)

    @cached_property
    def frames(self) -> FrameUnits | None:
        return self.layer(FrameUnits)

    @cached_property
    def tables(self) -> Tables | None:
        return self.layer(Tables)

    @cached_property
    def hidden_layers(self) -> tuple[Layer, ...]:
        """The layers that mix the data's columns, so that a weight no longer belongs to one. The
        conditioning is not among them: it only scales each column, as a host otherwise would."""
        return tuple(layer for layer in self.layers if layer is not self.conditioning)

    @property
    def sensors(self) -> int:
        """The values in a sample, or with `frames` in one time step."""
        return self.layers[0].sensors if self.layers else self.inputs

    @property
    def time_steps(self) -> int:
        """How many of the samples that enter go into one answer."""
        return self.frames.length if self.frames else 1

    @property
    def sensor_format(self) -> Format:
        """The format of a sample's values as they enter the core."""
        return self.layers[0].format if self.layers else self.input_format

    @property
    def scaled_format(self) -> Format:
        """The format of a sample's values once they are scaled, by the host or on the chip."""
        return self.hidden_layers[0].format if self.hidden_layers else self.input_format

    @property
    def features(self) -> int:
        return self.layers[-1].outputs if self.layers else self.inputs

    @property
    def feature_format(self) -> Format:
        return self.layers[-1].output_format if self.layers else self.input_format

    @property
    def feature_name(self) -> str:
        return (self.layers[-1] if self.layers else Layer).OUTPUT_NAME

    @property
    def has_bias(self) -> bool:
        """Tables need no bias, since every sample reads one weight of each."""
        return self.reads_every_weight

    @property
    def weights_per_unit(self) -> int:
        """How many weights a unit has, the bias included."""
        return self.inputs + self.has_bias

    @property
    def weights_per_sample(self) -> int:
        """How many of a unit's weights one sample reads, the bias included."""
        return self.features + self.has_bias

    @property
    def reads_every_weight(self) -> bool:
        """False if the features are addresses, which pick the weights to read and to update."""
        return self.features == self.inputs

    @property
    def units(self) -> int:
        """Output units: one for two classes, else one for each class."""
        return 1 if self.classes == 2 else self.classes

    @cached_property
    def initial_weights(self) -> Rows:
        return self.init or ((0,) * (self.inputs + 1),) * self.units

    def sum_format_for(self, weights: Format) -> Format:
        """Just wide enough for the extreme weights times the extreme inputs, plus the bias."""
        x, w = self.input_format, weights
        products = [a * b for a in (x.lowest, x.highest) for b in (w.lowest, w.highest)]
        low = self.features * min(products) + self.has_bias * (w.lowest << x.frac)
        high = self.features * max(products) + self.has_bias * (w.highest << x.frac)
        return Format.holding(low, high, x.frac + w.frac)

    def features_of(self, samples: Raw) -> Raw:
        """What the output units see of raw samples."""
        return through(self.layers, samples)

    def weights_read(self, features: Raw) -> Raw:
        """Which of a unit's weights one sample reads, the bias included."""
        return self.tables.weights_at(features) if self.tables else np.arange(self.inputs + 1)

    def is_class(self, labels: Raw) -> Flags:
        """A sample with an invalid label is answered, but neither learned from nor stored."""
        return (labels >= 0) & (labels < self.classes)

    def _check_shape(self) -> None:
        require_range("inputs", self.inputs, 1, MAX_INPUTS)
        require_range("classes", self.classes, 2, MAX_CLASSES)
        require_range("samples that the trainer holds", self.memory, 0, MAX_MEMORY)
        require_range(
            "values that the trainer holds", self.memory * self.features, 0, 16 * MAX_STORED
        )

    def _check_layers(self) -> None:
        most_layers = 1 if self.frames else len({layer.role for layer in self.layers})
        if len(self.layers) > most_layers:
            names = " and ".join(layer.NAME for layer in self.layers)
            raise InputError(f"{names} cannot go together")
        for first, second in pairwise(self.layers):
            if LAYERS.index(type(first)) > LAYERS.index(type(second)):
                raise InputError(f"{second.NAME} must come before {first.NAME}")
            _check_joint(first, (first.outputs, first.output_format), second.sensors, second.format)
        for last in self.layers[-1:]:
            _check_joint(last, last.weighted_inputs, self.inputs, self.input_format)

    def _check_arithmetic(self) -> None:
        if self.fire not in ("gt", "ge"):
            raise InputError(f"fire must be gt or ge, not {self.fire!r}")
        if not self.weight_format.signed:
            raise InputError("weights must be signed")
        for what, form in ("input", self.input_format), ("weight", self.weight_format):
            require_range(f"{what} bits", form.bits, 1, MAX_BITS)
            require_range(f"{what} fraction bits", form.frac, 0, MAX_FRAC)

    def _check_init(self) -> None:
        if self.init is None:
            return
        if len(self.init) != self.units or any(len(row) != self.inputs + 1 for row in self.init):
            raise InputError(
                f"the initial weights must be {self.units} x {self.inputs + 1} numbers: "
                "for each output unit, a weight for each input and then the bias"
            )
        if not self.has_bias and any(row[-1] for row in self.init):
            raise InputError("tables have no bias, so each unit's last weight must be 0")
        w = self.weight_format
        for raw in min(map(min, self.init)), max(map(max, self.init)):
            if not w.holds(raw):
                raise InputError(
                    f"the initial weight {w.real(raw):g} does not fit {w} weights, which run "
                    f"from {w.real(w.lowest):g} to {w.real(w.highest):g}. Use more weight bits."
                )


def _check_joint(layer: Layer, gives: tuple[int, Format], count: int, form: Format) -> None:
    if gives != (count, form):
        raise InputError(
            f"the {layer.NAME} layer gives {gives[0]} x {gives[1]}, "
            f"but what follows it takes {count} x {form}"
        )
