"""Pictures of an association layer that looks at images: what it sees, and what it has learned."""

from dataclasses import dataclass

import numpy as np

from mark1.analysis.metrics import Metrics
from mark1.data.scaling import Reals
from mark1_golden import Association

MOST_TILES = 10
SHADES = 6
MOST_PIXELS = 64 * 64


@dataclass(frozen=True)
class Tile:
    title: str
    layers: list[tuple[str, float, str]]
    """The sign's class in the style sheet, the opacity, and the pixels as a path."""


@dataclass(frozen=True)
class Strip:
    title: str
    caption: str
    width: int
    height: int
    tiles: list[Tile]


def strips(result: Metrics) -> list[Strip]:
    layer = result.job.machine.layer(Association)
    if not layer or layer.width is None or layer.sensors > MOST_PIXELS:
        return []
    width, labels = layer.width, [str(label) for label in result.classes]
    signs = np.repeat([1.0, -1.0], [layer.excitatory, layer.inhibitory])

    def on_retina(units: slice, weights: Reals) -> Reals:
        spread = np.outer(weights, signs).ravel()
        return np.bincount(layer.wiring[units].ravel(), spread, layer.sensors).astype(np.float64)

    weights = result.model.weights[:, :-1]
    return [
        first_samples(result, width),
        strip_of(
            "The wiring",
            f"The first of {layer.units:,} association units. Blue excites and orange inhibits.",
            {
                f"unit {n}": on_retina(slice(n, n + 1), np.ones(1))
                for n in range(min(8, layer.units))
            },
            width,
        ),
        strip_of(
            "The learned weights",
            "Each output unit's weights, traced back along the wiring. Blue favours the class.",
            {
                label: on_retina(slice(None), row)
                for label, row in zip(labels[-len(weights) :], weights, strict=True)
            },
            width,
        ),
    ]


def first_samples(result: Metrics, width: int) -> Strip:
    training = result.job.training
    firsts = {
        str(label): training.encoded.inputs[np.argmax(training.labels == n)].astype(float)
        for n, label in enumerate(result.classes)
    }
    return strip_of("The retina", "The first sample of each class.", firsts, width)


def strip_of(title: str, caption: str, pictures: dict[str, Reals], width: int) -> Strip:
    tiles = [_tile(name, pictures[name], width) for name in list(pictures)[:MOST_TILES]]
    return Strip(title, caption, width, len(next(iter(pictures.values()))) // width, tiles)


def _tile(title: str, values: Reals, width: int) -> Tile:
    shades = np.rint(SHADES * values / (abs(values).max() or 1)).astype(int)
    layers = [
        (
            "more" if shade > 0 else "less",
            round(abs(shade) / SHADES, 2),
            "".join(f"M{i % width},{i // width}h1v1h-1z" for i in np.flatnonzero(shades == shade)),
        )
        for shade in np.unique(shades[shades != 0]).tolist()
    ]
    return Tile(title, layers)
