"""The samples of a long life: three sensors, whose classes turn through one whole circle."""

from typing import NamedTuple

import numpy as np

BLOCK, BLOCKS = 25_000, 400
SENSORS, INPUT_FRAC, WAVER = 3, 5, 16
EXAMS = {"early": 1, "halfway": BLOCKS // 2 + 1, "at the end": BLOCKS - 1}
"""Blocks in which many samples do not learn, and are scored. No counter is full in the first."""


class Weather(NamedTuple):
    wrong: float = 0.03
    """The share of the labels that are wrong."""
    gap: float = 0.0
    """Samples keep this far from the boundaries."""
    jump: float = 0.0
    """An angle that the classes are out of their places by."""
    run: int = 1
    """About this many samples in a row are of one class."""


SPELLS = {
    range(40, 46): Weather(wrong=0, gap=0.8),  # so calm that one vector outlasts its count
    range(90, 92): Weather(wrong=0.3),
    range(92, 93): Weather(run=200),
    range(130, 132): Weather(jump=np.pi),
}
"""The blocks of unusual weather, in each half of the life."""


class Block(NamedTuple):
    inputs: np.ndarray
    truth: np.ndarray
    labels: np.ndarray
    learn: np.ndarray


def block(number, classes, label_values, least_run=1):
    """A wrong label is any other that the ports can carry, so it may be no class at all."""
    random, in_half = np.random.default_rng(number), number % (BLOCKS // 2)
    weather = next((SPELLS[blocks] for blocks in SPELLS if in_half in blocks), Weather())
    turned = 2 * np.pi * (number + np.arange(BLOCK) / BLOCK) / BLOCKS + weather.jump
    angles = turned[:, None] + 2 * np.pi * np.arange(classes) / classes
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=2)
    values = random.normal(size=(BLOCK, SENSORS))  # the last sensor is only noise
    truth = np.einsum("scx,sx->sc", directions, values[:, :2]).argmax(axis=1)
    values[:, :2] += weather.gap * directions[np.arange(BLOCK), truth]
    if (run := max(least_run, weather.run)) > 1:
        order = np.lexsort((truth, np.arange(BLOCK) // (run * classes)))
        values, truth = values[order], truth[order]
    errors = (random.random(BLOCK) < weather.wrong) * random.integers(1, label_values, BLOCK)
    unlabelled = 1 / 3 if number in EXAMS.values() else 1 / 256
    labels, learn = (truth + errors) % label_values, random.random(BLOCK) > unlabelled
    return Block(_raw(np.ldexp(values, INPUT_FRAC)), truth, labels, learn)


def as_frames(inputs, layer, number):
    """Each sample becomes a frame, in which the layer's channels waver around its values."""
    shape = len(inputs), layer.length, layer.sensors
    noise = np.random.default_rng([number, 1]).integers(-WAVER, WAVER, shape, endpoint=True)
    return _raw(inputs[:, None, : layer.sensors] + noise).reshape(len(inputs), -1)


def _raw(values):
    return values.round().clip(-128, 127).astype(np.int8)
