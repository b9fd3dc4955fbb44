"""What a model remembers of its training data, so that another file can be matched to it."""

import math
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any, Self

from mark1.common.validation import decoded
from mark1.data.spellings import Label
from mark1_golden import InputError


@dataclass(frozen=True)
class Sampling:
    """The sample rate and word length of WAV files."""

    rate: int
    """Time steps in a second."""
    bits: int
    """A value at full scale is 2**(bits - 1)."""


@dataclass(frozen=True)
class Period:
    """The time from one row to the next, in a table with a column of times."""

    column: str | None
    time: float
    """The usual time from one row to the next, in that column's own unit."""


@dataclass(frozen=True)
class Framing:
    """A sample is `length` time steps of a signal, and one begins every `hop`."""

    length: int
    hop: int
    channels: int
    in_rows: bool
    """Each row of the training data held a whole frame, and not one time step."""
    period: Period | None = None


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Positions count from 1 among the `width` columns that hold data, used or not."""

    width: int
    feature_positions: tuple[int, ...]
    feature_names: tuple[str, ...] | None
    label_position: int
    label_name: str | None
    classes: tuple[Label, ...]
    against_rest: bool = False
    """The first of the two classes stands for several labels."""
    rest: tuple[Label, ...] = ()
    """The labels that the first class stands for. Files before version 4 do not list them."""
    spare: tuple[int, ...] = ()
    """The numbers of the classes that are free for new labels."""
    categories: tuple[tuple[str, ...], ...] | None = None
    """For each feature column, its values, or none if it holds numbers. None if all do."""
    sampling: Sampling | None = None
    framing: Framing | None = None

    @property
    def inputs(self) -> int:
        return len(self.input_names)

    @property
    def input_names(self) -> tuple[str, ...]:
        """A column of numbers is one input, and each category is one, named as in colour=red."""
        if self.framing and self.framing.in_rows:
            return tuple(f"channel {n + 1}" for n in range(self.framing.channels))
        columns = self.feature_names or [f"x{position}" for position in self.feature_positions]
        names: list[str] = []
        for column, values in zip_longest(columns, self.categories or ()):
            names += [f"{column}={value}" for value in values] if values else [column]
        return tuple(names)

    @property
    def named(self) -> bool:
        """Whether the inputs' names say more than their positions."""
        return bool(self.feature_names or self.categories)

    def to_json(self) -> dict[str, Any]:
        stored = asdict(self)
        for optional in "categories", "rest", "spare", "sampling", "framing":
            if not stored[optional]:
                del stored[optional]
        return stored

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        try:
            layout = decoded(stored, cls)
            if damaged := [*stored.keys() - vars(layout).keys(), *layout._inconsistent_fields()]:
                raise InputError(f"{damaged[0]} is not valid")
        except InputError as error:
            raise InputError(f"the model's layout is damaged: {error}") from None
        return layout

    def _inconsistent_fields(self) -> list[str]:
        positions, names, classes = self.feature_positions, self.feature_names, self.classes
        used, categories = (*positions, self.label_position), self.categories
        finite = all(math.isfinite(name) for name in classes if isinstance(name, float))
        valid = {
            "width": all(1 <= position <= self.width for position in used),
            "feature_positions": len(positions) > 0 and _distinct(used),
            "feature_names": names is None or len(names) == len(positions),
            "classes": len(classes) >= 2 and _distinct(classes) and finite,
            "against_rest": len(classes) == 2 or not self.against_rest,
            "rest": self.against_rest or not self.rest,
            "spare": _distinct(self.spare) and all(2 <= n < len(classes) for n in self.spare),
            "sampling": self.sampling is None or 1 <= self.sampling.bits <= 32,
            "categories": categories is None
            or (len(categories) == len(positions) and all(map(_distinct, categories))),
        }
        return [field for field, holds in valid.items() if not holds]


def _distinct(values: tuple[object, ...]) -> bool:
    return len(values) == len(set(values))
