"""What goes into a verification run, and what comes out."""

from dataclasses import dataclass

from mark1_golden import Machine, Raw, Run


@dataclass(frozen=True)
class Job:
    """Train on `inputs`, then classify them and `test_inputs`. Only a trainer may stop early."""

    machine: Machine
    inputs: Raw
    labels: Raw
    epochs: int
    test_inputs: Raw
    seed: int

    @property
    def samples(self) -> int:
        """The measure of the job's progress."""
        return len(self.inputs) * (self.epochs + 1) + len(self.test_inputs)


@dataclass(frozen=True)
class Verdict:
    """Every figure here was read from the simulated core. After a failure there are none."""

    simulator: str
    failure: str | None = None
    run: Run | None = None
    weights: Raw | None = None
    kept: Raw | None = None
    """The rule's own vectors, laid out as the model has them."""
    saturations: int | None = None
    cycles: int | None = None
    train_classes: Raw | None = None
    test_classes: Raw | None = None

    @property
    def match(self) -> bool:
        return self.failure is None
