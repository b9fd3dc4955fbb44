"""What every way of loading data returns."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mark1.data.layout import Layout
from mark1.data.spellings import Label

Scale = Literal["none", "standard"]


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    """The built-in name or the file's name."""
    features: NDArray[Any]
    """Rows by inputs, finite and C-contiguous: float64, or an array's integer or float32 type."""
    labels: NDArray[np.int64] | None
    """Indices into `classes`. None only from `load_like`, when labels are not needed."""
    default_scale: Scale
    layout: Layout
    notes: tuple[str, ...] = ()
    """What the user should hear about: rows left out, spellings merged."""
    image_width: int | None = None
    """If the features are known to be an image, row by row."""
    class_weights: tuple[float, ...] = ()
    """For balance: how much a sample of each class counts, in place of how rare the class is."""
    groups: NDArray[np.int64] | None = None
    """Rows with the same number here are held out together."""
    recordings: NDArray[np.int64] | None = None
    """The first row from each file of a folder."""

    @property
    def known_labels(self) -> NDArray[np.int64]:
        """Of data that was read with its labels."""
        assert self.labels is not None
        return self.labels

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.layout.classes

    @property
    def columns(self) -> tuple[str, ...] | None:
        """The inputs' names, if they have any."""
        return self.layout.input_names if self.layout.named else None
