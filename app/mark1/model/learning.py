"""Runs the golden model on a set of samples."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Any

import numpy as np

from mark1.common.progress import progress
from mark1_golden import Machine, Raw, Run, model_of
from mark1_golden.fixed import Flags
from mark1_golden.network import Network
from mark1_golden.rules.model import RuleModel
from mark1_golden.state import starting_from

BLOCK_VALUES = 1 << 20

_network_but_weight_format = attrgetter(
    *(each.name for each in fields(Network) if each.name != "weight_format")
)


@dataclass(frozen=True, eq=False)
class Outcome:
    run: Run
    weights: Raw
    kept: Raw
    registers: Raw
    saturations: int
    peak: int


@dataclass(frozen=True, eq=False)
class Trainer:
    """Raw samples in training order, and the runs that have been made on them."""

    inputs: Raw
    labels: Raw
    epochs: int
    class_weights: tuple[float, ...] = ()
    _outcomes: dict[object, Outcome] = field(default_factory=dict, init=False, repr=False)
    _counts: dict[object, Raw] = field(default_factory=dict, init=False, repr=False)

    def outcome(self, machine: Machine) -> Outcome:
        """Train from reset. A run without saturation is reused for any sufficient weight width."""
        key = _all_but_weight_bits(machine)
        known = self._outcomes.get(key)
        if known is not None and machine.weight_format.holds(known.peak):
            return known
        exact_key = key, machine.weight_format
        if exact_key in self._outcomes:
            return self._outcomes[exact_key]
        outcome = self._run(machine, until_saturation=False)
        assert outcome
        self._outcomes[exact_key if outcome.saturations else key] = outcome
        return outcome

    def never_saturates(self, machine: Machine) -> bool:
        """Trains only as far as the first saturation. A whole run is kept for `outcome`."""
        key = _all_but_weight_bits(machine)
        if key not in self._outcomes and (outcome := self._run(machine, until_saturation=True)):
            self._outcomes[key] = outcome
        return key in self._outcomes and machine.weight_format.holds(self._outcomes[key].peak)

    def behind_frames(self, machine: Machine) -> tuple[Machine, Raw]:
        """A machine and samples that learn the same. Counting along frames takes longer than
        learning does, so it is done only once."""
        if not (layer := machine.frames):
            return machine, self.inputs
        if layer not in self._counts:
            self._counts[layer] = layer.respond(self.inputs)
        return replace(machine, layers=()), self._counts[layer]

    def answers(self, machine: Machine) -> Raw:
        """This machine's answers to the training samples, once it has learned them."""
        return classify(*self.behind_frames(self.trained(machine)))

    def _run(self, machine: Machine, *, until_saturation: bool) -> Outcome | None:
        machine, inputs = self.behind_frames(machine)
        model = model_of(machine)
        with progress("training", len(self.inputs) * self.epochs) as bar:
            for trace in model.course(inputs, self.labels, self.epochs):
                if until_saturation and model.saturations:
                    return None
                bar.advance(len(trace.sums))
        state = model.weights, model.kept, model.registers
        return Outcome(model.run, *state, model.saturations, model.peak)

    def trained(self, machine: Machine) -> Machine:
        """The machine whose reset gives what this one learns."""
        outcome = self.outcome(machine)
        return starting_from(machine, outcome.weights, outcome.kept, outcome.registers)


def classify(machine: Machine, inputs: Raw) -> Raw:
    """The class numbers that a machine gives straight after reset."""
    model = model_of(machine)
    return np.concatenate([model.infer(inputs[rows]).classes for rows in _blocks(machine, inputs)])


def follow(machine: Machine, inputs: Raw, labels: Raw, learn: Flags) -> tuple[Raw, RuleModel[Any]]:
    """The class number of each sample as it is presented, and the model after the last."""
    model, answers = model_of(machine), []
    with progress("adapting", len(inputs)) as bar:
        for rows in _blocks(machine, inputs):
            answers.append(model.present(inputs[rows], labels[rows], learn[rows]).classes)
            bar.advance(len(answers[-1]))
    model.flush()
    return np.concatenate(answers), model


def _blocks(machine: Machine, inputs: Raw) -> Iterator[slice]:
    """Slices of the rows. An association layer can make a row far wider than it came in."""
    rows = max(1, BLOCK_VALUES // max(machine.features, inputs.shape[1], machine.units))
    return (slice(start, start + rows) for start in range(0, len(inputs), rows))


def _all_but_weight_bits(machine: Machine) -> object:
    """A key of all that decides a run, except the weights' width."""
    return machine.weight_format.frac, machine.rule, _network_but_weight_format(machine)
