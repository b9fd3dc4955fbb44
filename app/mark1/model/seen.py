"""What a model remembers of its training values, so that a core can be sized without them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mark1.common.blocks import row_blocks
from mark1.data import Dataset


@dataclass(frozen=True)
class Seen:
    samples: int
    """The size of the largest training set. A stream counts as one set."""
    low: float
    high: float
    """The lowest and highest value of any feature, in the data's units."""
    whole: bool
    """Whether every value was a whole number."""

    @classmethod
    def of(cls, data: Dataset) -> Self:
        features = data.features
        blocks = (features[rows] for rows in row_blocks(features))
        whole = features.dtype.kind != "f" or all((np.rint(b) == b).all() for b in blocks)
        return cls(data.count, float(features.min()), float(features.max()), whole)

    def __or__(self, other: Self | None) -> Self:
        if other is None:
            return self
        return type(self)(
            max(self.samples, other.samples),
            min(self.low, other.low),
            max(self.high, other.high),
            self.whole and other.whole,
        )
