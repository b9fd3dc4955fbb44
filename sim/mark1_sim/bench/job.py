"""What goes into a verification run, and what comes out."""

from dataclasses import dataclass, field
from pathlib import Path

from mark1_golden import InputError, Machine, Raw, Run, model_of
from mark1_golden.fixed import Flags

Waves = dict[str, list[int | None]]
"""Each port's value at a run of clock edges. None is X or Z."""
Observed = dict[str, Raw]
"""What a core put out in training, by the names of a `Trace`. What no port shows is left out."""


class PortError(InputError):
    """A user's module has other ports than the core that the data and options describe."""


class CompileError(InputError):
    """A simulator refuses a user's design, although its syntax is right."""


@dataclass(frozen=True)
class Rtl:
    """Verilog to check in place of a generated core."""

    files: tuple[Path, ...]
    top: str | None = None
    drawn: bool = False
    """Whether the verdict should have a few clocks of its ports."""
    gates: bool = False
    """It is a netlist of cells, and so is slow to simulate."""


@dataclass(frozen=True)
class Own:
    """What the bench must know of a user's module."""

    unknown_ports: tuple[str, ...]
    drawn: bool


@dataclass(frozen=True)
class Job:
    """Train on `inputs`, then classify them and `test_inputs`. Only a trainer may stop early."""

    machine: Machine
    inputs: Raw
    labels: Raw
    epochs: int
    test_inputs: Raw
    seed: int
    samples: int
    """How many results to expect, as the measure of progress."""
    rounds: int = 1
    """How many rounds of stress follow the training."""
    near_limits: bool = False
    """The machine starts near its rule's limits, and the only test is to take it past them."""
    absent: frozenset[str] = frozenset()
    """Ports of the machine's core that the one under test lacks."""
    own: Own | None = None
    steps: int = 0
    """How many of the first training samples the verdict should have the outputs of."""
    learn: Flags | None = None
    """If given, the only test is to classify `test_inputs` and then play `inputs` once, in order.
    These samples learn, and the answers to all are the verdict's `train_classes`."""
    updates: int = 0
    """About how many samples will update the weights, for an estimate of the time."""


def job_of(
    machine: Machine, inputs: Raw, labels: Raw, epochs: int, test_inputs: Raw | None, seed: int
) -> Job:
    if 0 < machine.memory < len(inputs):
        raise InputError(
            f"the trainer holds {machine.memory:,} samples, and there are {len(inputs):,}"
        )
    model = model_of(machine)
    presented = sum(len(trace.sums) for trace in model.course(inputs, labels, epochs))
    if not machine.memory:
        # Knowing the number of epochs lets the bench stream them with no pause between.
        epochs = model.run.epochs
    held_out = inputs[:0] if test_inputs is None else test_inputs
    samples = presented + len(inputs) + len(held_out)
    return Job(machine, inputs, labels, epochs, held_out, seed, samples, updates=model.updates)


@dataclass(frozen=True)
class Verdict:
    """The figures come from the core, unless `not_checked` says otherwise. A failure has none."""

    simulator: str
    failure: str | None = None
    run: Run | None = None
    weights: Raw | None = None
    """None also for a frozen core behind a layer, whose weights cannot be read."""
    kept: Raw | None = None
    """The rule's own vectors, laid out as the model has them."""
    saturations: int | None = None
    cycles: int | None = None
    train_classes: Raw | None = None
    test_classes: Raw | None = None
    not_checked: tuple[str, ...] = ()
    """States that the bench did not reach, and figures that it could not read."""
    checked_on_copy: tuple[str, ...] = ()
    """States reached only in a copy of the core that starts near them."""
    compared: tuple[str, ...] = ()
    """Of a user's module: what its ports let the bench compare."""
    slips: tuple[str, ...] = ()
    """Common slips that would give exactly the failure seen."""
    observed: Observed = field(default_factory=dict)
    timed_samples: int | None = None
    """How many samples `cycles` were counted for, if not for the whole run."""
    waves: Waves | None = None
    """Of a user's module: its ports around the failure, or else in training."""
    printed: str = ""
    """Of a user's module: the simulator's warnings, and the output of its `$display` calls."""

    @property
    def match(self) -> bool:
        return self.failure is None
