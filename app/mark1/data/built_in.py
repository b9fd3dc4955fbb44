"""The data sets that have a name. docs/data.md credits their authors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mark1.data import shapes
from mark1.data.dataset import Scale


@dataclass(frozen=True)
class BuiltIn:
    features: ArrayLike
    labels: ArrayLike
    columns: Sequence[str]
    default_scale: Scale


def _small(*rows: tuple[int, int, int], columns: Sequence[str] = ("x1", "x2")) -> BuiltIn:
    table = np.array(rows)
    return BuiltIn(table[:, :-1].astype(np.float64), table[:, -1], columns, "none")


def _from_sklearn(name: str) -> BuiltIn:
    from sklearn import datasets  # slow to import

    bunch = getattr(datasets, f"load_{name}")()
    return BuiltIn(bunch.data, bunch.target_names[bunch.target], bunch.feature_names, "standard")


def _shapes(part: str, count: int) -> BuiltIn:
    columns = [f"pixel_{row}_{column}" for row, column in np.ndindex(shapes.SIDE, shapes.SIDE)]
    return BuiltIn(*shapes.draw(part, count), columns, "none")


BUILT_IN: Mapping[str, Callable[[], BuiltIn]] = {
    "and": partial(_small, (0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1)),
    "or": partial(_small, (0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1)),
    "xor": partial(_small, (0, 1, 1), (1, 0, 1), (1, 1, 0), (0, 0, 0)),
    "watermelon": partial(
        _small,
        *[(10, 12, 0), (100, 23, 0), (105, 5, 1), (10, 5, 0), (80, 10, 0), (110, 7, 1)],
        columns=("weight", "price"),
    ),
    "iris": partial(_from_sklearn, "iris"),
    "digits": partial(_from_sklearn, "digits"),
    "wine": partial(_from_sklearn, "wine"),
    "breast-cancer": partial(_from_sklearn, "breast_cancer"),
    "shapes": partial(_shapes, "training", 1200),
    "shapes-test": partial(_shapes, "test", 400),
}

IMAGE_WIDTHS = {"digits": 8, "shapes": shapes.SIDE, "shapes-test": shapes.SIDE}
