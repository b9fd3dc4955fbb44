"""Runs a rule's course of epochs to its end."""

from collections.abc import Callable

from mark1_golden.fixed import Raw
from mark1_golden.rules.classic import Classic
from mark1_golden.trace import Run


def train(
    model: Classic,
    inputs: Raw,
    labels: Raw,
    epochs: int,
    progress: Callable[[int], object] = lambda samples: None,
) -> Run:
    """Train for at most `epochs`. `progress` is told the size of each block as it ends."""
    for trace in model.course(inputs, labels, epochs):
        progress(len(trace.sums))
    return model.run
