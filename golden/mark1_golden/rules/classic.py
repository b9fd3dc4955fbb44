"""Rosenblatt's rule: each unit that gets a sample wrong moves its weights toward the label."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1_golden.compiled import Loop
from mark1_golden.fixed import Raw
from mark1_golden.machine import Machine
from mark1_golden.neuron import Constants, fires, needs_update, should_fire, update, weighted_sum

Flags = NDArray[np.bool_]


@Loop
def _present(
    k: Constants,
    weights: Raw,
    inputs: Raw,
    labels: Raw,
    learn: Flags,
    sums: Raw,
    updated: Flags,
    history: Raw,
) -> tuple[int, int, int]:
    updates = saturations = peak = 0
    for n in range(len(inputs)):
        for unit in range(len(weights)):
            w, x = weights[unit], inputs[n]
            d = should_fire(labels[n], unit, len(weights))
            sums[n, unit] = s = weighted_sum(k, w, x)
            if learn[n] and needs_update(k, s, d):
                saturations += update(k, w, x, d)
                updated[n] = True
                for i in range(len(w)):
                    peak = max(peak, abs(w[i]))
        if updated[n]:
            if len(history):
                for unit, i in np.ndindex(weights.shape):
                    history[updates, unit, i] = weights[unit, i]
            updates += 1
    return updates, saturations, peak


@dataclass(frozen=True)
class Trace:
    """What a machine did with some samples."""

    machine: Machine
    sums: Raw
    """By sample and unit, from the weights as each sample found them."""
    updated: Flags
    history: Raw
    """The weights after each update, if they were asked for."""

    @property
    def classes(self) -> Raw:
        """One unit answers by firing. Of several, the largest sum wins, the first on a tie."""
        if self.machine.units > 1:
            winners: Raw = self.sums.argmax(axis=1)
            return winners
        fired: Flags = fires(Constants.of(self.machine), self.sums[:, 0])  # type: ignore[arg-type, assignment]
        return fired.astype(np.int64)


class Classic:
    """The state of a machine: its raw weights, a row a unit with the bias last, and its counts."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.weights = np.array(machine.initial_weights, np.int64)
        self.updates = 0
        self.saturations = 0
        self.peak = int(np.abs(self.weights).max())
        """The largest magnitude that any weight has had, from which formats are sized."""
        self._constants = Constants.of(machine)

    def present(
        self, inputs: Raw, labels: Raw, learn: Flags | bool = True, *, history: bool = False
    ) -> Trace:
        """Show the machine raw samples in order, each with its class number."""
        count = len(inputs)
        if inputs.shape != (len(labels), self.machine.inputs):
            raise ValueError(f"{len(labels)} labels for inputs of shape {inputs.shape}")
        sums = np.empty((count, self.machine.units), np.int64)
        updated = np.zeros(count, np.bool_)
        kept = np.empty((count if history else 0, *self.weights.shape), np.int64)
        updates, saturations, peak = _present.sized(count * self.weights.size)(
            self._constants,
            self.weights,
            np.ascontiguousarray(inputs),
            np.ascontiguousarray(labels, np.int64),
            np.full(count, False if self.machine.frozen else learn),
            sums,
            updated,
            kept,
        )
        self.updates += updates
        self.saturations += saturations
        self.peak = max(self.peak, int(peak))
        return Trace(self.machine, sums, updated, kept[:updates])

    def infer(self, inputs: Raw) -> Trace:
        """Answer without learning."""
        return self.present(inputs, np.zeros(len(inputs), np.int64), learn=False)
