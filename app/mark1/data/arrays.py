"""Samples that are numbers already. Nothing is copied unless it has to change."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.data.columns import Choice, Column
from mark1.data.labels import MAX_SPELLINGS, Spellings, too_many_labels
from mark1.data.limits import check_size
from mark1.data.omissions import Omissions
from mark1.data.options import ReadOptions
from mark1.data.samples import Samples
from mark1.wording import counted
from mark1_golden import InputError


class ArrayTable:
    """The labels, if they are given apart, count as the last column."""

    def __init__(
        self,
        features: ArrayLike,
        labels: ArrayLike | None,
        names: Sequence[str] | None,
        options: ReadOptions,
        notes: Sequence[str] = (),
    ) -> None:
        self._features = _matrix(features)
        rows, width = self._features.shape
        self._labels = None if labels is None else _vector(labels, rows)
        self._omissions = Omissions(options)
        self._notes = notes
        if names is not None and len(names) != width:
            raise InputError(f"there are {len(names)} names for {counted(width, 'column')}")
        self.columns = [Column(i, None if names is None else str(names[i])) for i in range(width)]
        if labels is not None:
            self.columns.append(Column(width, None))

    def read(self, choice: Choice, *, need_labels: bool) -> Samples:
        features, labels = self._pick(choice)
        rows: Sequence[int] = range(1, len(features) + 1)
        keep = self._whole_rows(features, labels if need_labels else None, choice)
        if not keep.any():
            raise self._omissions.nothing_left()
        if not keep.all():
            features, rows = features[keep], (np.flatnonzero(keep) + 1).tolist()
            labels = None if labels is None else labels[keep]
        spellings = None
        if labels is not None:
            column = str(choice.label) if self._labels is None else "the labels"
            try:
                spellings = _spellings(labels, rows, column)
            except InputError:
                if need_labels:
                    raise
        notes = [*self._notes, *self._omissions.notes()]
        return Samples(np.ascontiguousarray(features), spellings, notes)

    def _pick(self, choice: Choice) -> tuple[NDArray[Any], NDArray[Any] | None]:
        table, width = self._features, self._features.shape[1]
        indices = [column.index for column in choice.features]
        if width in indices:
            raise InputError(
                f"there are {counted(width, 'feature')} and an array of labels, "
                "which cannot be a feature"
            )
        features = table if indices == list(range(width)) else table.take(indices, axis=1)
        if choice.label is None:
            return features, None
        return features, table[
            :, choice.label.index
        ] if choice.label.index < width else self._labels

    def _whole_rows(
        self, features: NDArray[Any], labels: NDArray[Any] | None, choice: Choice
    ) -> NDArray[np.bool_]:
        keep = np.ones(len(features), dtype=np.bool_)
        if self._omissions.spans:
            keep[:] = [not self._omissions.drop(row) for row in range(1, len(keep) + 1)]
        faulty = np.zeros_like(keep) if labels is None else _missing(labels)
        if not _surely_finite(features):
            faulty |= ~np.isfinite(features).all(axis=1)
        for at in np.flatnonzero(keep & faulty).tolist():
            if (infinite := np.flatnonzero(np.isinf(features[at]))).size:
                raise InputError(f"row {at + 1}, {choice.features[infinite[0]]}: inf is not finite")
            absent = np.flatnonzero(np.isnan(features[at]))
            self._omissions.missing(at + 1, choice.features[absent[0]] if absent.size else "label")
        return keep & ~faulty


def _matrix(features: ArrayLike) -> NDArray[Any]:
    try:
        matrix = np.asarray(features)
        if matrix.dtype.kind not in "biufOUS":
            raise TypeError(f"they are {matrix.dtype}")
        if matrix.dtype == np.bool_:
            matrix = matrix.view(np.uint8)
        elif matrix.dtype.kind in "iu":
            matrix = matrix.astype(matrix.dtype.newbyteorder("="), copy=False)
        elif matrix.dtype != np.float32:
            matrix = matrix.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the features must be a table of real numbers: {error}") from None
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(
            f"the features must have a row for each sample, but their shape is {matrix.shape}"
        )
    check_size(*matrix.shape)
    return matrix


def _vector(labels: ArrayLike, rows: int) -> NDArray[Any]:
    try:
        vector = np.asarray(labels)
        if vector.dtype.kind == "S":
            vector = np.char.decode(vector)
    except ValueError as error:
        raise InputError(f"the labels cannot be read: {error}") from None
    if vector.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"there must be one label for each of {counted(rows, 'row')}, "
            f"but the labels' shape is {vector.shape}"
        )
    return vector.reshape(rows)


def _surely_finite(features: NDArray[Any]) -> bool:
    """One pass and no temporary array: any NaN or infinity spoils the sum of squares."""
    if features.dtype.kind != "f":
        return True
    flat = features.ravel(order="K")
    with np.errstate(all="ignore"):
        return math.isfinite(flat @ flat)


def _missing(labels: NDArray[Any]) -> NDArray[np.bool_]:
    if labels.dtype.kind == "O":
        return np.array([x is None or (isinstance(x, float) and math.isnan(x)) for x in labels])
    return ~np.isfinite(labels) if labels.dtype.kind == "f" else np.zeros(len(labels), np.bool_)


def _spellings(labels: NDArray[Any], rows: Sequence[int], column: str) -> Spellings:
    try:
        distinct = np.unique(labels)
    except TypeError:
        raise InputError("the labels must be all numbers or all strings") from None
    if len(distinct) > MAX_SPELLINGS:
        raise too_many_labels(column)
    values = [x.item() if isinstance(x, np.generic) else x for x in distinct.tolist()]
    if labels.dtype.kind in "mM" or not all(isinstance(x, int | float | str) for x in values):
        raise InputError(f"the labels must be numbers or strings, not {labels.dtype}")
    return Spellings(values, np.searchsorted(distinct, labels), rows, column, typed=True)
