"""NumPy archives."""

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.data.arrays import ArrayTable
from mark1.data.limits import MAX_CELLS
from mark1.data.options import ReadOptions
from mark1.wording import listing
from mark1_golden import InputError

_FEATURES = ("x", "features", "data", "inputs", "images", "arr_0")
_LABELS = ("y", "labels", "label", "target", "targets", "arr_1")
_NAMES = ("columns", "feature_names")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError)


def read_npz(path: Path, options: ReadOptions, part: str) -> ArrayTable:
    """`part` is train or test, for archives that hold both x_train and x_test."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            keys = archive.files
            x = _key(keys, f"x_{part}", *_FEATURES, "x_train")
            x = keys[0] if len(keys) == 1 else x
            y = _key(keys, f"y{x[1:]}".lower(), *_LABELS) if x and len(keys) > 1 else None
            if x is None or (y is None and part == "train" and not _only(keys, x)):
                raise InputError(
                    "the features and labels must be called X and y, but the arrays are "
                    f"{listing(keys) or 'missing'}. Save them with numpy.savez(file, X=X, y=y)."
                )
            z = _key(keys, *_NAMES)
            features = _array(archive, x)
            labels = _array(archive, y) if y else None
            names = [str(name) for name in _array(archive, z).ravel()] if z else None
    except _DAMAGE as error:
        raise InputError(f"this is not a whole npz archive ({error})") from None

    notes = []
    if unused := [key for key in keys if key not in (x, y, z)]:
        notes.append(f"read {listing([x, y] if y else [x])}, and not {listing(unused)}")
    if features.ndim > 2 and features.size:  # images
        features = features.reshape(len(features), -1)
    return ArrayTable(features, labels, names, options, notes)


def _key(keys: list[str], *wanted: str) -> str | None:
    return next((key for name in wanted for key in keys if key.lower() == name), None)


def _only(keys: list[str], features: str) -> bool:
    """Whether no other array could be the labels, which leaves the last column."""
    return all(key == features or key.lower() in _NAMES for key in keys)


def _array(archive: Any, key: str) -> NDArray[Any]:
    stored = (member for member in archive.zip.infolist() if member.filename == f"{key}.npy")
    if any(member.file_size > 8 * MAX_CELLS + 4096 for member in stored):
        raise InputError(f"the array {key!r} is too large: the limit is {MAX_CELLS:,} cells")
    try:
        return np.asarray(archive[key])
    except (ValueError, SyntaxError, TokenError):  # an array's header is a Python literal
        raise InputError(
            f"the array {key!r} is damaged or holds Python objects, which are unsafe to load. "
            "Save numbers or strings: array.astype(float) or array.astype(str)."
        ) from None
