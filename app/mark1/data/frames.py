"""Frames that may overlap, as a table with a row for each. They share the signal's memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True, eq=False)
class Frames:
    """It stands in for an array wherever rows are read a block at a time. Indexing gives a real
    array of those rows, in which one time step follows another."""

    signal: NDArray[Any]
    """Time steps by channels."""
    starts: NDArray[np.int64]
    length: int

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: int | slice | NDArray[Any]) -> NDArray[Any]:
        return self._at_every_time_step[self.starts[rows]]

    @cached_property
    def _at_every_time_step(self) -> NDArray[Any]:
        return sliding_window_view(self.signal.ravel(), self.shape[1])[:: self.signal.shape[1]]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.length * self.signal.shape[1]

    @property
    def itemsize(self) -> int:
        return self.signal.itemsize

    def repeat(self, repeats: NDArray[np.int64], axis: int) -> Self:
        return replace(self, starts=self.starts.repeat(repeats, axis))
