"""Samples that show a module's weights through its answers alone."""

import numpy as np

from mark1_golden import Format, Machine, Raw, model_of
from mark1_sim.bench.script import Script, row_values
from mark1_sim.bench.stimulus import random_values

CANDIDATES = 32
RANDOM_SAMPLES = 32
"""They come first, while the weights are small."""


def near_the_boundary(machine: Machine, count: int, random: np.random.Generator) -> Script:
    """For a core that has just been reset. Most of the samples are labelled so as to be wrong.

    An answer near the boundary changes with any error in the weights. A long input there also
    lengthens the weights most, and so takes them toward their limits with no weight port.
    """
    model, form = model_of(machine), machine.sensor_format
    inputs = random_values(random, form, count, row_values(machine))
    script = Script(inputs, random.integers(machine.classes, size=count), np.ones(count, np.bool_))
    if machine.layers:
        return script
    labels, gain = script.labels, float(machine.gain)
    model.present(inputs[:RANDOM_SAMPLES], labels[:RANDOM_SAMPLES])
    for n in range(RANDOM_SAMPLES, count):
        weights, bias = model.weights[0, :-1], model.weights[0, -1] * model.constants.one
        pool = inputs[random.integers(count, size=CANDIDATES)].astype(np.int64)
        is_extreme = n % 16 == 15
        if is_extreme:
            pool[0] = np.where((weights > 0) == (n % 32 == 15), form.highest, form.lowest)
        else:
            _move_to_boundary(pool, weights, bias, form, random)
        sums = pool @ weights + bias
        fires = sums >= 0 if machine.fire == "ge" else sums > 0
        after = weights + np.where(fires, -gain, gain)[:, None] * pool
        # Unsigned inputs lie on the boundary only while the weights have both signs.
        size = (after**2).mean(axis=1) if form.signed else after.var(axis=1)
        best = 0 if is_extreme else abs(sums).argmin() if n % 4 == 0 else size.argmax()
        should_fire = fires[best] == is_extreme
        inputs[n] = pool[best]
        labels[n] = should_fire if machine.units == 1 else 0 if should_fire else labels[n] or 1
        model.present(inputs[n : n + 1], labels[n : n + 1])
    return script


def _move_to_boundary(
    pool: Raw, weights: Raw, bias: int, form: Format, random: np.random.Generator
) -> None:
    """Changes one input of each sample, to bring its sum as near to zero as that input can."""
    rows, columns = np.arange(len(pool)), random.integers(len(weights), size=len(pool))
    slopes = np.where(weights == 0, 1, weights)[columns]
    moved = pool[rows, columns] - (pool @ weights + bias + slopes // 2) // slopes
    pool[rows, columns] = moved.clip(form.lowest, form.highest)
