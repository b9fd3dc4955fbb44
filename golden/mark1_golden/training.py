"""Makes a machine's model, and trains it."""

from collections.abc import Callable

from mark1_golden.fixed import Raw
from mark1_golden.machine import Machine
from mark1_golden.rules import MODELS, TABLE_MODELS
from mark1_golden.rules.model import RuleModel
from mark1_golden.rules.rule import Rule
from mark1_golden.trace import Run


def model_of(machine: Machine) -> RuleModel[Rule]:
    """The machine's model, as it is after reset."""
    models = MODELS if machine.reads_every_weight else TABLE_MODELS
    return models[type(machine.rule)](machine.rule, machine)


def train(
    model: RuleModel[Rule],
    inputs: Raw,
    labels: Raw,
    epochs: int,
    progress: Callable[[int], object] = lambda samples: None,
) -> Run:
    """Train for at most `epochs`. `progress` is told the size of each block as it ends."""
    for trace in model.course(inputs, labels, epochs):
        progress(len(trace.sums))
    return model.run
