"""Picks a few features that tell samples apart as a great many would, by kernel herding.

A perceptron sees its samples only through their dot products. So each feature in turn is the one
that brings those products closest to what all the features give. The labels have only a small say:
features that are chosen for them alone fit the training recordings, and not later ones.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1_golden.fixed import Raw

LABELS_SHARE = 0.1
"""On eleven held-out tasks, with eight seeds each, this scored 0.6 points more than 0 did."""
MOST_SAMPLES = 512
"""Sums of this many products of two bytes are exact in 32-bit floats, and so on every computer."""


def representative(features: Raw, labels: Raw, count: int) -> list[int]:
    """The numbers of so many columns, in rising order. `features` are centred, and of 8 bits."""
    assert len(features) <= MOST_SAMPLES
    columns = np.ascontiguousarray(features.T, np.float32)
    wanted, own = _agreements(features, labels), np.square(columns).sum(axis=1, dtype=float) ** 2
    gains, chosen = -own / 2, []  # how much nearer the aim each column would bring the products
    gains[own == 0] = np.finfo(float).min  # A constant says nothing, so it is the last resort.
    for _ in range(count):
        gains += wanted
        chosen.append(best := int(gains.argmax()))
        gains -= np.square(columns @ columns[best], dtype=float)
        gains[best] = -np.inf
    return sorted(chosen)


def _agreements(features: Raw, labels: Raw) -> NDArray[Any]:
    """How well each column's own products agree with the aim: mostly the mean of all columns'
    products, and a little that samples of one class are alike."""
    values, members = features.astype(float), (labels[:, None] == np.unique(labels)).astype(float)
    products, sizes = values @ values.T, members.sum(axis=0)
    with_all = (products @ values * values).sum(axis=0)
    with_classes = np.square(members.T @ values).sum(axis=0)
    variety = max(len(labels) - sizes @ sizes / len(labels), 1)
    with_classes *= products.trace() / variety  # so that both aims are of one size
    with_aim = (1 - LABELS_SHARE) * with_all + LABELS_SHARE * with_classes
    per_column: NDArray[Any] = with_aim / len(features.T)
    return per_column
