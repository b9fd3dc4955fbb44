from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mark1.data.dataset import Dataset
from mark1.data.layout import Layout


def from_arrays(
    features: ArrayLike,
    labels: ArrayLike,
    *,
    columns: Sequence[str] | None = None,
    positive: Any = None,
) -> Dataset:
    x = np.ascontiguousarray(features)
    values, y = np.unique(labels, return_inverse=True)
    classes, n = tuple(values.tolist()), x.shape[1]
    names = None if columns is None else tuple(columns)
    layout = Layout(
        width=n + 1,
        feature_positions=tuple(range(1, n + 1)),
        feature_names=names,
        label_position=n + 1,
        label_name=None,
        classes=classes,
    )
    return Dataset("arrays", x, y, classes, names, "standard", layout)
