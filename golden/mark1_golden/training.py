"""Epochs: the samples are shown again and again, until a whole pass changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from mark1_golden.fixed import Raw
from mark1_golden.rules.classic import Classic

BLOCK_PRODUCTS = 1 << 24
"""Samples go to the model in blocks of this much work, so Ctrl-C and progress stay prompt."""


@dataclass(frozen=True)
class Run:
    """The course of one training run."""

    rows: int
    updates_by_epoch: tuple[int, ...]

    @property
    def converged(self) -> bool:
        return self.updates_by_epoch[-1] == 0

    @property
    def epochs(self) -> int:
        return len(self.updates_by_epoch)

    @property
    def updates(self) -> int:
        return sum(self.updates_by_epoch)

    @property
    def samples(self) -> int:
        return self.rows * self.epochs


def train(
    model: Classic,
    inputs: Raw,
    labels: Raw,
    epochs: int,
    progress: Callable[[int], object] = lambda samples: None,
) -> Run:
    """Train for at most `epochs`. `progress` is told the size of each block as it ends."""
    block = max(1, BLOCK_PRODUCTS // model.weights.size)
    updates_by_epoch = []
    for _ in range(epochs):
        before = model.updates
        for start in range(0, len(inputs), block):
            rows = slice(start, start + block)
            model.present(inputs[rows], labels[rows])
            progress(len(labels[rows]))
        updates_by_epoch.append(model.updates - before)
        if model.updates == before:
            break
    return Run(len(inputs), tuple(updates_by_epoch))
