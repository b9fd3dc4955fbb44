"""DATA as Python callers may give it: a built-in name, a file, or arrays."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mark1.common.outputs import PathLike
from mark1.common.schema import flag_of, options_of
from mark1.common.wording import listing
from mark1.data import (
    SETTLED_BY_A_LAYOUT,
    Dataset,
    Layout,
    ReadOptions,
    arrays_like,
    from_arrays,
    load,
    load_like,
)
from mark1.data.cutting import cut_as
from mark1.data.labels import NEW_LABELS
from mark1_golden import InputError

Data = PathLike | str | Dataset | tuple[ArrayLike, ArrayLike]
"""A tuple is (features, labels)."""


def read(data: Data, reading: dict[str, Any], group: str | int | None = None) -> Dataset:
    """Read training data. If a `group` column is given, `reading` must drop it."""
    if isinstance(data, str | os.PathLike):
        return load(_name_or_path(data), group=group, **reading)
    if isinstance(data, Dataset):
        _refuse(reading)
        return data
    if not isinstance(data, tuple) or len(data) != 2:
        raise InputError("the data must be a built-in name, a path or a (features, labels) tuple")
    _refuse(reading, "positive", "skip_missing", "drop")
    return from_arrays(data[0], data[1], group=group, **reading)


def without_column(reading: dict[str, Any], column: str | int | None) -> dict[str, Any]:
    """The same options, but with this column dropped too."""
    if column is None:
        return reading
    dropped = np.array(reading.get("drop", ()), object).ravel()
    return reading | {"drop": [*dropped, column]}


def read_like(
    data: Data | ArrayLike,
    layout: Layout,
    reading: dict[str, Any],
    *,
    need_labels: bool,
    gaps: bool = False,
) -> Dataset:
    """Read data for a model that exists already, in its columns and with its class numbers."""
    if isinstance(data, str | os.PathLike):
        rows = load_like(_name_or_path(data), layout, need_labels=need_labels, gaps=gaps, **reading)
    else:
        _refuse(reading, "skip_missing")
        features, labels = _arrays(data, layout)
        if need_labels and labels is None:
            raise InputError("labels are needed: give a (features, labels) tuple")
        rows = arrays_like(features, labels if need_labels else None, layout, gaps=gaps, **reading)
    if isinstance(data, Dataset) and len(rows.features) == data.count:
        rows = replace(rows, recordings=data.recordings, planes=data.planes, breaks=data.breaks)
    return cut_as(rows, by_label=need_labels and not gaps)


def read_test(test: Data, layout: Layout, reading: dict[str, Any]) -> Dataset:
    """Read with the training data's options, except those that pick its rows and columns."""
    own = {"drop_rows", *SETTLED_BY_A_LAYOUT}
    if not isinstance(test, str | os.PathLike):
        own = reading.keys() - {"skip_missing"}
    shared = {name: value for name, value in reading.items() if name not in own}
    data = read_like(test, layout, shared, need_labels=True)
    if new := [name for name in data.classes if name not in layout.classes]:
        raise InputError(f"{data.name}: the model has no class {listing(new)}. {NEW_LABELS}")
    return data


def take_reading(options: dict[str, Any]) -> dict[str, Any]:
    """Remove the options that say how to read a file, and return them."""
    return {name: options.pop(name) for name in options_of(ReadOptions) if name in options}


def _arrays(data: Any, layout: Layout) -> tuple[ArrayLike, ArrayLike | None]:
    if not isinstance(data, Dataset):
        return data if isinstance(data, tuple) and len(data) == 2 else (data, None)
    if data.columns and layout.named and data.columns != layout.input_names:
        raise InputError(f"the model's columns are {listing(layout.input_names)}")
    labels = None if data.labels is None else np.array(data.classes, object)[data.labels]
    return data.samples_of(data.features), labels


def _name_or_path(data: PathLike) -> str | Path:
    return data if isinstance(data, str) else Path(data)


def _refuse(reading: dict[str, Any], *allowed: str) -> None:
    if names := [name for name in reading if name not in allowed]:
        raise InputError(f"{flag_of(names[0])} applies only to files")
