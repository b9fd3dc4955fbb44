"""Shortcuts for arrays of small whole numbers, whose conversion would else outlast the training."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.blocks import row_blocks


def as_int16(table: NDArray[Any]) -> NDArray[np.int16] | None:
    """The same values in a quarter of the bytes, or None if that would change any of them."""
    small = np.empty(table.shape, np.int16)
    with np.errstate(invalid="ignore"):
        for rows in row_blocks(table):
            small[rows] = table[rows]
            if not (small[rows].astype(np.float64) == table[rows]).all():
                return None
    return small


def numbered(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """`np.unique(labels, return_inverse=True)`, by counting and not sorting where that can be."""
    small = as_int16(labels[:, None]) if labels.dtype.kind in "biuf" else None
    if small is None:
        classes = np.unique(labels)
        return classes, np.searchsorted(classes, labels)
    lowest = int(small.min())
    offsets = np.subtract(small[:, 0], lowest, dtype=np.int64)
    present = np.bincount(offsets) > 0
    classes = (np.flatnonzero(present) + lowest).astype(labels.dtype)
    return classes, offsets if present.all() else (present.cumsum() - 1)[offsets]
