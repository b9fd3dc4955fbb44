"""How a core's trace port shows its updates, and what the model expects there."""

import numpy as np

from mark1_golden import Machine, Raw
from mark1_golden.trace import Trace
from mark1_hdl.ports import traced_weights
from mark1_hdl.serial.control import updates_in_pairs


class WholeUpdates:
    """Every unit's weights after each update, a beat at a time."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._left_over: Raw = np.empty((0, traced_weights(machine)), np.int64)
        self.columns = machine.units * machine.weights_per_sample

    def expected(self, trace: Trace) -> tuple[Raw, Raw]:
        """The sample that each row belongs to, and the rows."""
        return trace.applied, trace.history.reshape(-1, self.columns)

    def joined(self, traced: Raw) -> Raw:
        """The rows that are complete with these clocks of the port."""
        m = self._machine
        beats = self._in_groups(traced, m.beats).reshape(-1, m.beats, m.units, m.lane_count + 1)
        beats = beats.swapaxes(1, 2)
        lanes = beats[..., :-1].reshape(-1, m.units, m.beats * m.lane_count)
        weights = np.concatenate([lanes[..., : m.features], beats[:, :, -1, -1:]], axis=2)
        return weights[..., : m.weights_per_sample].reshape(-1, self.columns)

    def name(self, column: int) -> str:
        unit, index = divmod(column, self._machine.weights_per_sample)
        return self._name(f"unit {unit}", index)

    def _name(self, unit: str, index: int) -> str:
        if self._machine.tables:
            return f"after its update, the weight of {unit} that it addresses in table {index}"
        return f"after its update, {weight_name(self._machine, index)} of {unit}"

    def _in_groups(self, traced: Raw, clocks: int) -> Raw:
        """Keeps the clocks of an incomplete group for the next call."""
        traced = np.concatenate([self._left_over, traced])
        whole, self._left_over = np.split(traced, [len(traced) - len(traced) % clocks])
        return whole


class SerialUpdates(WholeUpdates):
    """Only the units that move, a weight at a time. Each such unit makes a row."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.columns = machine.weights_per_sample

    def expected(self, trace: Trace) -> tuple[Raw, Raw]:
        moves = trace.moves[trace.applied]
        updates, units = moves.nonzero()
        if updates_in_pairs(self._machine):  # The label's unit, which moves up, comes first.
            units = units[np.lexsort((-moves[updates, units], updates))]
        return trace.applied[updates], trace.history[updates, units]

    def joined(self, traced: Raw) -> Raw:
        return self._in_groups(traced, self.columns).reshape(-1, self.columns)

    def name(self, column: int) -> str:
        return self._name("a unit that moved", column)


def updates_of(machine: Machine) -> WholeUpdates:
    return (SerialUpdates if machine.serial else WholeUpdates)(machine)


def weight_name(machine: Machine, index: int) -> str:
    special = {machine.inputs: "the bias", machine.inputs + 1: "the count"}
    return special.get(index, f"weight {index}")
