"""A trained machine, with all that it takes to apply it to new data."""

from dataclasses import dataclass, replace

from mark1.data import Layout
from mark1.scaling import Reals, Scaling
from mark1_golden import Machine, Raw


@dataclass(frozen=True, eq=False)
class Model:
    machine: Machine
    """Its initial weights are the trained ones."""
    scaling: Scaling
    layout: Layout

    @property
    def weights(self) -> Reals:
        """In the data's units: a row for each output unit, with the bias last."""
        real = self.machine.weight_format.real(self.machine.initial_weights)
        return self.scaling.to_data_units(real)


def starting_from(machine: Machine, weights: Raw) -> Machine:
    return replace(machine, init=tuple(map(tuple, weights.tolist())))


def feature_names(layout: Layout) -> tuple[str, ...]:
    return layout.feature_names or tuple(f"x{position}" for position in layout.feature_positions)
