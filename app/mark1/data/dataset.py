"""What every way of loading data returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, cast

import numpy as np
from numpy.typing import NDArray

from mark1.data.frames import Frames
from mark1.data.layout import Framing, Layout, Period
from mark1.data.spellings import Label

Scale = Literal["none", "standard"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A sample is a row of `features`, or a frame of such rows if there are `starts`."""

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
    """The image's width, if the features are known to be an image, row by row."""
    class_weights: tuple[float, ...] = ()
    """For balance: how much a sample of each class counts, in place of how rare the class is."""
    groups: NDArray[np.int64] | None = None
    """Rows with the same number here are held out together."""
    recordings: NDArray[np.int64] | None = None
    """For a folder: the number of each sample's file."""
    planes: int | None = None
    """If each row is a flattened array: the length of that array's first axis."""
    periods: Mapping[str, Period] | None = None
    """The time from one row to the next, for each file that has a column of times."""
    breaks: Sequence[int] = ()
    """The rows before which others were left out, so that a signal does not run on into them."""
    starts: NDArray[np.int64] | None = None
    """The first row of each frame, in rising order."""

    @property
    def count(self) -> int:
        """The number of samples."""
        return len(self.features if self.starts is None else self.starts)

    @property
    def framing(self) -> Framing | None:
        return self.layout.framing

    def samples_of(
        self, rows: NDArray[Any], order: NDArray[np.int64] | None = None
    ) -> NDArray[Any]:
        """A row for each sample, in this order. `rows` are the features, or a scaled copy."""
        if self.starts is None:
            return rows if order is None else rows.take(order, axis=0)
        assert self.framing
        starts = self.starts if order is None else self.starts[order]
        return cast(NDArray[Any], Frames(rows, starts, self.framing.length))

    def part(self, samples: NDArray[np.int64], features: NDArray[Any] | None = None) -> Self:
        """Only these samples. Frames go on sharing the whole signal."""
        if features is None:
            features = self.features[samples] if self.starts is None else self.features
        by_sample = {
            name: getattr(self, name) for name in ("labels", "groups", "recordings", "starts")
        }
        kept = {name: values[samples] for name, values in by_sample.items() if values is not None}
        return replace(self, features=features, **kept)

    @property
    def known_labels(self) -> NDArray[np.int64]:
        """The labels, for data that was read with them."""
        assert self.labels is not None
        return self.labels

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.layout.classes

    @property
    def columns(self) -> tuple[str, ...] | None:
        """The inputs' names, if they have any."""
        return self.layout.input_names if self.layout.named else None
