"""The data on which `verify`'s bench plays each core."""

from dataclasses import replace
from itertools import product

import numpy as np

import close_calls
from cores import CORES, ROWS
from mark1_sim.bench.job import job_of
from mark1_sim.bench.script import row_values
from mark1_sim.verify import for_least_ports

MOST_EPOCHS = 4200
TRAININGS = 60
"""Runs with no stress, on data that is made for a trainer's program."""


def jobs(name):
    """The first is brief. A round of stress takes longest on a bus."""
    machine = CORES[name]
    count, rounds = (4, 1) if machine.has_bus else {"maxover": (10, 2)}.get(name, (12, 6))
    yield brief_job(name)
    for seed in range(1, count + 1):
        yield _job(machine, _at_random, seed, rounds)
    made_for_it = {
        "maxover": [(_small, 100), (close_calls.close_call, close_calls.EPOCHS)],
        "pocket": [(_long_streaks, MOST_EPOCHS), (_few_wrong, MOST_EPOCHS)],
    }
    kinds = product(made_for_it.get(name, []), range(TRAININGS))
    for seed, ((samples, epochs), _) in enumerate(kinds, count + 1):
        yield _job(machine, samples, seed, 0, epochs)


def brief_job(name):
    return _job(CORES[name], _at_random, seed=0, rounds=1, epochs=3)


def _job(machine, samples, seed, rounds, epochs=MOST_EPOCHS):
    epochs = min(2**machine.counter_bits - 1, epochs)
    job = replace(job_of(machine, *samples(machine, seed), epochs, None, seed), rounds=rounds)
    return for_least_ports(job, has_rtl=False) if machine.minimal else job


def _at_random(machine, seed):
    """With an odd seed they are separable, and else noise."""
    random, x, rows = np.random.default_rng(seed), machine.sensor_format, machine.memory or ROWS
    values = row_values(machine)
    inputs = random.integers(x.lowest, x.highest, (rows, values), x.dtype, endpoint=True)
    if machine.rule.NEEDS_SCALING:  # it ends by comparing |J| with the patterns' own length
        inputs >>= 2 * (-(seed // 2) % (x.bits // 2))
    if seed % 2:
        return inputs, (inputs @ random.normal(size=(values, machine.classes))).argmax(1)
    return inputs, random.integers(machine.classes, size=rows)


def _small(machine, seed):
    """A few small patterns, so that the lowest bits of their lengths decide maxover's steps."""
    random = np.random.default_rng(seed)
    rows, limit = random.integers(2, machine.memory, endpoint=True), 1 << random.integers(6)
    shape, dtype = (rows, machine.sensors), machine.sensor_format.dtype
    inputs = random.integers(-limit, limit, shape, dtype, endpoint=True)
    return inputs, random.integers(machine.classes, size=rows)


def _few_wrong(machine, seed):
    """Separable but for a few labels, so that the pocket's weights are often bettered."""
    inputs, labels = _at_random(machine, 2 * seed + 1)
    labels[: 1 + seed % 4] ^= 1
    return inputs, labels


def _long_streaks(machine, seed):
    """Separable by the first input, but for two samples at the origin that contradict each other.

    These two move only the bias, so the pocket sees long streaks and never converges.
    """
    inputs, _ = _at_random(machine, seed)
    inputs[:, 0] |= seed % 4
    inputs[:2] = 0
    labels = (inputs[:, 0] > 0).astype(np.int64)
    labels[0] = 1
    return inputs, labels
