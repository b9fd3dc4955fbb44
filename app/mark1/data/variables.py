"""Files of named arrays: which are the features, the labels and the columns' names."""

from collections.abc import Callable
from typing import Any

from mark1.common.wording import listing
from mark1.data.arrays import ArrayTable, dense
from mark1.data.options import ReadOptions
from mark1_golden import InputError

_FEATURES = ("x", "features", "data", "inputs", "images", "arr_0")
_LABELS = ("y", "labels", "label", "target", "targets", "arr_1")
_NAMES = ("columns", "feature_names")


def table_of(
    keys: list[str], read: Callable[[str], Any], options: ReadOptions, part: str, advice: str
) -> ArrayTable:
    """`part` is train or test, for files that hold both. `advice` is a call that saves a file."""
    x = _key(keys, f"x_{part}", f"x{part}", *_FEATURES, "x_train", "xtrain")
    x = keys[0] if len(keys) == 1 else x
    y = _key(keys, f"y{x[1:]}".lower(), *_LABELS) if x and len(keys) > 1 else None
    if x is None or (y is None and part == "train" and not _only(keys, x)):
        raise InputError(
            "the features and labels must be called X and y, but the arrays are "
            f"{listing(keys) or 'missing'}. Save them with {advice}."
        )
    z = _key(keys, *_NAMES)
    labels = dense(read(y)) if y else None
    if labels is not None and labels.ndim == 2 and labels.shape[0] == 1:  # MATLAB's row vector
        labels = labels.T
    names = [_as_name(name) for name in dense(read(z)).ravel()] if z else None
    notes = []
    if unused := [key for key in keys if key not in (x, y, z)]:
        notes.append(f"read {listing([x, y] if y else [x])}, and not {listing(unused)}")
    return ArrayTable(read(x), labels, names, options, notes)


def _as_name(cell: object) -> str:
    return (cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)).strip()


def _key(keys: list[str], *wanted: str) -> str | None:
    return next((key for name in wanted for key in keys if key.lower() == name), None)


def _only(keys: list[str], features: str) -> bool:
    """Whether no other array could be the labels, which leaves the last column."""
    return all(key == features or key.lower() in _NAMES for key in keys)
