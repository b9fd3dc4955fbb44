"""The machine and the samples that the benchmarks share."""

import numpy as np

from mark1_golden import Format, Machine, Raw, model_of


def machine(inputs: int = 16, **options: object) -> Machine:
    """8-bit inputs and 16-bit weights, as the baseline has."""
    formats = {"input_format": Format(8), "weight_format": Format(16)}
    return Machine(inputs=inputs, **formats | options)


def samples(core: Machine, count: int, updating: float, seed: int = 0) -> tuple[Raw, Raw]:
    """Random inputs, labelled so that this share of them, at random places, is a mistake.

    With several classes, a sample can update even when its class wins, so the share is a floor.
    """
    random = np.random.default_rng(seed)
    x = core.input_format
    inputs = random.integers(x.lowest, x.highest, (count, core.inputs), x.dtype, endpoint=True)
    labels = np.empty(count, np.int64)
    model, start = model_of(core), 0
    mistakes = np.sort(random.choice(count, round(count * updating), replace=False))
    for end in [*mistakes + 1, count]:
        rows = slice(start, end)
        if start < end:
            labels[rows] = model.infer(inputs[rows]).classes
            if end - 1 in mistakes[np.searchsorted(mistakes, end - 1) :][:1]:
                labels[end - 1] = (labels[end - 1] + 1) % core.classes
            model.present(inputs[rows], labels[rows])
        start = end
    return inputs, labels
