"""What is read from a table, before its labels become classes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from mark1.data.columns import Choice, Column
from mark1.data.dataset import Scale
from mark1.data.layout import Period, Sampling
from mark1.data.spellings import Spellings


@dataclass(frozen=True)
class Samples:
    numbers: NDArray[Any]
    """The values of the numeric features."""
    categories: Mapping[Column, Spellings]
    labels: Spellings | None
    notes: Sequence[str]
    recordings: NDArray[np.int64] | None = None
    planes: int | None = None
    periods: Mapping[str, Period] | None = None
    breaks: Sequence[int] = ()

    @property
    def origin(self) -> dict[str, Any]:
        """The fields that a `Dataset` takes over, and describes."""
        return {name: getattr(self, name) for name in ("recordings", "planes", "periods", "breaks")}

    def narrowed(self, read: Choice, kept: Choice) -> Self:
        """Drops the features that were `read` but are not `kept`."""
        numeric, numbers = set(kept.numeric), self.numbers
        if len(numeric) < numbers.shape[1]:
            numbers = numbers.compress([column in numeric for column in read.numeric], axis=1)
        categories = {column: self.categories[column] for column in kept.categorical}
        return replace(self, numbers=numbers, categories=categories)


class Table(Protocol):
    columns: list[Column]

    def head(self, column: Column) -> Iterator[str]:
        """The column's first cells, by which its kind is judged."""

    def read(self, choice: Choice, *, need_labels: bool, gaps: bool = False) -> Samples:
        """The chosen columns of at least one row. Labels that are not needed may be missing.

        With `gaps`, the column of labels is needed, but a row may have none.
        """


class Source(NamedTuple):
    """An open table, and what its kind of file says about it."""

    table: Table
    notes: tuple[str, ...] = ()
    scale: Scale = "standard"
    image_width: int | None = None
    sampling: Sampling | None = None
    file_labels: Column | None = None
    """For a folder: an extra column, which holds the label of each row's file."""
