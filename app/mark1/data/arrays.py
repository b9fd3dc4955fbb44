"""Samples in arrays and data frames. Nothing is copied unless it has to change."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.common.wording import counted, quote
from mark1.data.cells import is_missing, is_missing_number, numbers
from mark1.data.columns import Choice, Column
from mark1.data.labels import too_many_labels
from mark1.data.limits import HEAD_ROWS, check_size
from mark1.data.omissions import Omissions
from mark1.data.options import ReadOptions
from mark1.data.samples import Samples
from mark1.data.spellings import MAX_SPELLINGS, Encoder, Spellings
from mark1_golden import InputError


class ArrayTable:
    """The labels, if they are given separately, count as the last column."""

    def __init__(
        self,
        features: ArrayLike,
        labels: ArrayLike | None,
        names: Sequence[str] | None,
        options: ReadOptions,
        notes: Sequence[str] = (),
    ) -> None:
        self._features, self._text, self.planes = _matrix(features)
        rows, width = self._features.shape
        self._labels = None if labels is None else _vector(labels, rows)
        self._omissions = Omissions(options)
        self._notes = notes
        if names is not None and len(names) != width:
            raise InputError(f"there are {len(names)} names for {counted(width, 'column')}")
        self.columns = [Column(i, None if names is None else str(names[i])) for i in range(width)]
        if labels is not None:
            self.columns.append(Column(width, None))

    @property
    def has_text(self) -> bool:
        return bool(self._text)

    @property
    def has_labels(self) -> bool:
        """Whether the labels were given apart from the features."""
        return self._labels is not None

    def head(self, column: Column) -> Iterator[str]:
        return map(str, self._cells(column)[:HEAD_ROWS])

    def read(self, choice: Choice, *, need_labels: bool, gaps: bool = False) -> Samples:
        features = self._numbers(choice.numeric)
        words: dict[Column | str, NDArray[Any]] = {c: self._cells(c) for c in choice.categorical}
        labels = None if choice.label is None else self._label_cells(choice.label)
        every_label = need_labels and not gaps
        needed = words | {"label": labels} if every_label and labels is not None else words
        keep = self._complete_rows(features, choice.numeric, needed)
        rows: Sequence[int] = range(1, len(features) + 1)
        if not keep.any():
            raise self._omissions.nothing_left()
        if not keep.all():
            features, rows = features[keep], (np.flatnonzero(keep) + 1).tolist()
            labels = None if labels is None else labels[keep]
        spellings = None
        if labels is not None:
            column = str(choice.label) if self._labels is None else "the labels"
            try:
                spellings = _spellings(labels, rows, column, gaps)
            except InputError:
                if need_labels:
                    raise
        categories = {c: _categories(words[c][keep], rows, c) for c in choice.categorical}
        notes = [*self._notes, *self._omissions.notes()]
        features, breaks = np.ascontiguousarray(features), self._omissions.breaks(rows)
        return Samples(features, categories, spellings, notes, planes=self.planes, breaks=breaks)

    def _cells(self, column: Column) -> NDArray[Any]:
        if column.index == (width := self._features.shape[1]):
            raise InputError(
                f"there are {counted(width, 'feature')} and an array of labels, "
                "which cannot be a feature"
            )
        return self._text.get(column.index, self._features[:, column.index])

    def _label_cells(self, label: Column) -> NDArray[Any] | None:
        if label.index == self._features.shape[1]:
            return self._labels
        return integers_if_whole(self._cells(label))

    def _numbers(self, columns: list[Column]) -> NDArray[Any]:
        table, indices = self._features, [column.index for column in columns]
        if columns:
            self._cells(max(columns, key=lambda column: column.index))  # refuses the labels
        return table if indices == list(range(table.shape[1])) else table.take(indices, axis=1)

    def _complete_rows(
        self, features: NDArray[Any], columns: list[Column], words: dict[Column | str, NDArray[Any]]
    ) -> NDArray[np.bool_]:
        omissions = self._omissions
        keep = np.ones(len(features), dtype=np.bool_)
        if omissions.spans:
            keep[:] = [not omissions.drop(row) for row in range(1, len(keep) + 1)]
        faulty = np.zeros_like(keep)
        if not _surely_finite(features):
            bad = ~np.isfinite(features) & keep[:, None]
            faulty |= bad.any(axis=1)
            for index in np.flatnonzero(bad.any(axis=0)).tolist():
                self._report_bad_cells(columns[index], np.flatnonzero(bad[:, index]).tolist())
        for column, cells in words.items():
            absent = keep & (_missing(cells) if column == "label" else _missing_category(cells))
            faulty |= absent
            for at in np.flatnonzero(absent).tolist():
                omissions.missing(at + 1, column)
        omissions.raise_faults()
        return keep & ~faulty

    def _report_bad_cells(self, column: Column, faulty: list[int]) -> None:
        cells = self._cells(column)
        for at in faulty:
            if is_missing_number(cell := str(cells[at])):
                self._omissions.missing(at + 1, column)
            elif np.isinf(self._features[at, column.index]):
                self._omissions.refuse(at + 1, column, "inf is not finite")
            else:
                self._omissions.refuse(at + 1, column, f"{quote(cell)} is not a number")
            if column in self._omissions.faults:
                return


def dense(features: Any) -> Any:
    """A sparse matrix with its zeros written out, since the machine takes every input."""
    if not hasattr(features, "toarray"):
        return features
    check_size(features.shape[0], features.shape[-1])
    return features.toarray()


def integers_if_whole(labels: NDArray[Any]) -> NDArray[Any]:
    """Labels as integers, if they are floats only because the features beside them are."""
    if labels.dtype.kind == "f" and np.all((labels == np.trunc(labels)) & (abs(labels) < 2.0**53)):
        return labels.astype(np.int64)
    return labels


def _matrix(features: ArrayLike) -> tuple[NDArray[Any], dict[int, NDArray[Any]], int | None]:
    """The numbers, with NaN for any text; by index, the cells of each column that has text; and
    the `planes` of images or frames, which are flattened."""
    text: dict[int, NDArray[Any]] = {}
    features = dense(features)
    try:
        matrix = np.asarray(features)
        planes = matrix.shape[1] if matrix.ndim == 3 else None
        if matrix.ndim > 2 and matrix.size:
            matrix = matrix.reshape(len(matrix), -1)
        if matrix.dtype.kind not in "biufOUS":
            raise TypeError(f"they are {matrix.dtype}")
        if matrix.dtype.kind in "OUS" and matrix.ndim == 2:
            check_size(*matrix.shape)
            matrix, text = _split_text(matrix)
        elif matrix.dtype == np.bool_:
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
    return matrix, text, planes


def _split_text(cells: NDArray[Any]) -> tuple[NDArray[Any], dict[int, NDArray[Any]]]:
    matrix, text = np.empty(cells.shape), {}
    for index, column in enumerate(cells.T):
        try:
            matrix[:, index] = column.astype(np.float64)
        except (TypeError, ValueError):
            written = [_as_text(cell) for cell in column.tolist()]
            text[index] = np.array(written, dtype=object)
            value = dict(zip(distinct := list(set(written)), numbers(distinct, "."), strict=True))
            matrix[:, index] = [value[cell] for cell in written]
    return matrix, text


def _as_text(cell: object) -> str:
    if isinstance(cell, list | tuple | dict | set | complex | np.ndarray):
        raise TypeError(f"a cell holds a {type(cell).__name__}")
    if isinstance(cell, bytes):
        return cell.decode()
    return "" if cell is None else str(cell)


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


def _missing_category(cells: NDArray[Any]) -> NDArray[np.bool_]:
    written = list(map(str, cells.tolist()))
    absent = set(filter(is_missing, set(written)))
    return np.array([cell in absent for cell in written], np.bool_)


def _categories(cells: NDArray[Any], rows: Sequence[int], column: Column) -> Spellings:
    encoder = Encoder()
    encoder.extend(map(str, cells.tolist()))
    return encoder.spelled(rows, column)


def _spellings(labels: NDArray[Any], rows: Sequence[int], column: str, gaps: bool) -> Spellings:
    if gaps and labels.dtype.kind == "O":  # None, NaN and NA can be sorted only as text.
        labels = np.array(["" if cell is None else str(cell) for cell in labels.tolist()])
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
