"""A trained machine, with all that is needed to apply it to new data."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

from mark1.data import Layout
from mark1.data.scaling import Encoded, Reals, Scaling
from mark1.model.seen import Seen
from mark1_golden import Format, Frozen, InputError, Machine, Raw, model_of
from mark1_golden.fixed import nearest, rows_of


@dataclass(frozen=True, eq=False)
class Model:
    machine: Machine
    """Its state after reset is the trained one, and it takes scaled inputs."""
    scaling: Scaling
    layout: Layout
    seen: Seen | None = None
    """The number and range of its training values. A version 1 file does not have them."""

    def __post_init__(self) -> None:
        machine = self.machine
        if machine.conditioning or machine.minimal or machine.serial:
            plain = replace(machine, layers=machine.hidden_layers, minimal=False, serial=False)
            object.__setattr__(self, "machine", plain)
        # Firmware may have taught a spare class, which then keeps its name.
        free = tuple(n for n in self.layout.spare if not any(self.machine.initial_weights[n]))
        object.__setattr__(self, "layout", replace(self.layout, spare=free))

    @property
    def weights(self) -> Reals:
        """The weights in the data's units: a row for each output unit, with the bias last."""
        return self.in_data_units(answer_of(self.machine))

    def encode(self, features: NDArray[Any]) -> Encoded:
        """Scale values in the data's units to the machine's inputs."""
        return self.scaling.encode(features, self.machine.scaled_format)

    def in_data_units(self, weights: Reals) -> Reals:
        """Undo the scaling. Weights behind a hidden layer are returned unchanged."""
        return weights if self.machine.hidden_layers else self.scaling.to_data_units(weights)


def answer_of(machine: Machine) -> Reals:
    """The weights that the machine answers with, in its own units. For averaged, the mean."""
    raw, count = model_of(machine).answer()
    return machine.weight_format.real(raw) / count


def answers_with_totals(machine: Machine) -> bool:
    """Whether it answers with sums of its weights, which are wider than they are."""
    return machine.storage.format != machine.weight_format


def scores(machine: Machine, inputs: Raw) -> Reals:
    """Each sample's sum for each unit, as real numbers. For voted, the votes."""
    model = model_of(machine)
    raw = model.infer(inputs).sums
    if machine.rule.VOTES:
        return raw.astype(float)
    return machine.sum_format.real(raw) / model.answer()[1]


def frozen_from(machine: Machine, *, keep_format: bool = False) -> Machine:
    """The machine with fixed weights that gives the same answers as this one after reset.

    For averaged, that takes its wide totals. `keep_format` takes their rounded mean instead.
    """
    if machine.rule.VOTES:
        raise InputError(f"{machine.rule} answers with many vectors, so it cannot be --frozen")
    weights, count = model_of(machine).answer()
    rows, form = weights.tolist(), machine.weight_format
    if keep_format:
        means = ((nearest(Fraction(total, count)) for total in row) for row in rows)
        rows = [[min(max(mean, form.lowest), form.highest) for mean in row] for row in means]
    else:
        # The binary point is moved to bring the totals near their mean.
        form = Format(machine.storage.format.bits, form.frac + (count - 1).bit_length())
    resumable = not (machine.rule.NEEDS_MEMORY or answers_with_totals(machine))
    rule = Frozen(machine.rule.learner()) if resumable else Frozen()
    return replace(machine, weight_format=form, init=rows_of(rows), rule=rule, memory=0, delay=0)
