"""Eight shapes on the Mark I's 20 x 20 retina, each moved and resized at random."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from mark1_golden import seeded

SIDE = 20
RADII = (5.5, 8.0)
SHIFT = 2.0
"""Pixels, each way, that a shape's centre may lie from the retina's."""
STROKE = 0.19
"""Half of a line's width, as a share of the shape's radius."""

Grid = NDArray[np.float64]


def _box(x: Grid, y: Grid) -> Grid:
    distance: Grid = np.maximum(abs(x), abs(y))
    return distance


# Each gives the distance from the shape's lines, for a radius of 1. y grows downward.
OUTLINES: dict[str, Callable[[Grid, Grid], Grid]] = {
    "circle": lambda x, y: abs(np.hypot(x, y) - 0.85),
    "square": lambda x, y: abs(_box(x, y) - 0.85),
    "triangle": lambda x, y: abs(np.maximum(y - 0.85, (2 * abs(x) - y - 0.85) / 5**0.5)),
    "diamond": lambda x, y: abs(abs(x) + abs(y) - 0.9) / 2**0.5,
    "plus": lambda x, y: np.minimum(abs(x), abs(y)),
    "cross": lambda x, y: abs(abs(x) - abs(y)) / 2**0.5,
    "tee": lambda x, y: np.minimum(abs(x), abs(y + 0.8)),
    "ell": lambda x, y: np.minimum(abs(x + 0.8), abs(y - 0.8)),
}


def draw(part: str, count: int) -> tuple[NDArray[np.int8], list[str]]:
    """Images, a row each, and their names, which take turns. Each `part` has its own draws."""
    chance = seeded.integers(f"shapes {part}", 0, count, 3) / 2**62
    radii = RADII[0] + chance[:, 0] * (RADII[1] - RADII[0])
    centres = (SIDE - 1) / 2 + SHIFT * (2 * chance[:, 1:] - 1)
    names = [list(OUTLINES)[n % len(OUTLINES)] for n in range(count)]
    down, across = np.indices((SIDE, SIDE)).reshape(2, -1)
    images = np.empty((count, SIDE * SIDE), np.int8)
    for n, (name, radius, centre) in enumerate(zip(names, radii, centres, strict=True)):
        x, y = (across - centre[0]) / radius, (down - centre[1]) / radius
        images[n] = (OUTLINES[name](x, y) <= STROKE) & (_box(x, y) <= 1.05)
    return images, names
