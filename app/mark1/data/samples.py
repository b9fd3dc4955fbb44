"""What is read from a table, before its labels become classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from mark1.data.columns import Choice, Column
from mark1.data.labels import Spellings


@dataclass(frozen=True)
class Samples:
    features: NDArray[Any]
    labels: Spellings | None
    notes: Sequence[str]


class Table(Protocol):
    columns: list[Column]

    def read(self, choice: Choice, *, need_labels: bool) -> Samples:
        """The chosen columns of at least one row. Labels that are not needed may be missing."""
