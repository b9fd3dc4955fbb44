"""What a machine starts from: its shape, its layers and its initial weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mark1.data.scaling import Reals, Scaling, round_half_away
from mark1.design.options import LARGEST_VALUE, MachineOptions
from mark1.design.sizing.precision import faithful_frac
from mark1.model.model import answer_of, answers_with_totals
from mark1_golden import Conditioning, Format, InputError, Layer, Machine, seeded
from mark1_golden.fixed import Rows


@dataclass(frozen=True, eq=False)
class Start:
    """`weights` are the initial weights in the machine's own units, or None for zeros."""

    inputs: int
    classes: int
    weights: Reals | None = None
    frac: int = 0
    """The fraction bits that the weights need."""
    raw_weights: Rows | None = None
    """The same weights, raw, if they come from a machine: a float holds only 53 bits of each."""
    source: Machine | None = None
    """The machine that they come from, which also holds its rule's stored vectors."""
    hidden_layers: tuple[Layer, ...] = ()
    conditioning: Conditioning | None = None
    spare_classes: int = 0
    """How many of the classes are spare. A `source` has its own number."""

    @classmethod
    def from_options(
        cls,
        options: MachineOptions,
        scaling: Scaling,
        classes: int,
        layers: tuple[Layer, ...] = (),
    ) -> Self:
        scaling = Scaling.none(layers[-1].weighted_inputs[0]) if layers else scaling
        inputs, units = len(scaling.scale), 1 if classes == 2 else classes
        count = units * (inputs + 1)
        if options.random_init:
            weights = seeded.weights(count, options.seed).reshape(units, -1)
        elif (given := options.given_weights()) is None:
            return cls(inputs, classes, hidden_layers=layers)
        elif len(given) == count:
            weights = scaling.to_machine_units(given.reshape(units, -1))
        else:
            each = f", for each of {units} classes" if units > 1 else ""
            raise InputError(
                f"--init needs {count} numbers, not {len(given)}: "
                f"{inputs} weights and then the bias{each}"
            )
        if not (abs(weights) <= LARGEST_VALUE).all():
            raise InputError("--init is too large for features of this size")
        return cls(inputs, classes, weights, faithful_frac(weights), hidden_layers=layers)

    @classmethod
    def from_machine(cls, machine: Machine) -> Self:
        form, raw = machine.weight_format, machine.initial_weights
        return cls(
            machine.inputs,
            machine.classes,
            form.real(raw),
            form.frac,
            raw,
            machine,
            machine.hidden_layers,
        )

    @classmethod
    def from_answer(cls, machine: Machine) -> Self:
        """The start for another rule, from the weights that this machine answers with."""
        if not answers_with_totals(machine):
            return cls.from_machine(machine)
        mean, layers = answer_of(machine), machine.hidden_layers
        return cls(machine.inputs, machine.classes, mean, faithful_frac(mean), hidden_layers=layers)

    def fits(self, form: Format) -> bool:
        return all(form.holds(weight) for row in self.raw(form) or () for weight in row)

    def raw(self, form: Format) -> Rows | None:
        if self.weights is None:
            return None
        if self.raw_weights is not None and form.frac == self.frac:
            return self.raw_weights
        steps = round_half_away(np.ldexp(self.weights, form.frac))
        return tuple(tuple(map(int, row)) for row in steps.tolist())
