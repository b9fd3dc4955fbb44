"""NumPy's files: one array, or an archive of them."""

import math
import zipfile
import zlib
from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.data.arrays import ArrayTable
from mark1.data.limits import MAX_CELLS, check_size
from mark1.data.options import ReadOptions
from mark1.data.variables import table_of
from mark1_golden import InputError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError)
_BAD_ARRAY = (ValueError, SyntaxError, TokenError)  # an array's header is a Python literal
_UNSAFE = (
    "is damaged or holds Python objects, which are unsafe to load. "
    "Save numbers or strings: array.astype(float) or array.astype(str)."
)


def read_npy(path: Path, options: ReadOptions) -> ArrayTable:
    try:
        # Mapped, so that its size is known before any of it is read.
        mapped = np.lib.format.open_memmap(path, mode="r")
    except (*_BAD_ARRAY, EOFError, OverflowError):
        raise InputError(f"the array {_UNSAFE}") from None
    check_size(math.prod(mapped.shape[:1]), math.prod(mapped.shape[1:]))
    return ArrayTable(np.array(mapped), None, None, options)


def read_npz(path: Path, options: ReadOptions, part: str) -> ArrayTable:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            advice = "numpy.savez(file, X=X, y=y)"
            return table_of(archive.files, partial(_array, archive), options, part, advice)
    except _DAMAGE as error:
        raise InputError(f"this is not a whole npz archive ({error})") from None


def _array(archive: Any, key: str) -> NDArray[Any]:
    stored = (member for member in archive.zip.infolist() if member.filename == f"{key}.npy")
    if any(member.file_size > 8 * MAX_CELLS + 4096 for member in stored):
        raise InputError(f"the array {key!r} is too large: the limit is {MAX_CELLS:,} cells")
    try:
        return np.asarray(archive[key])
    except _BAD_ARRAY:
        raise InputError(f"the array {key!r} {_UNSAFE}") from None
