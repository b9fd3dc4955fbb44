from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mark1.data.arrays import from_arrays
from mark1.data.built_in import BUILT_IN
from mark1.data.dataset import Dataset
from mark1.data.layout import Layout


def load(data: str | Path, **options: Any) -> Dataset:
    """Read training data. The keywords are the fields of `ReadOptions`."""
    if isinstance(data, str) and data in BUILT_IN:
        return BUILT_IN[data]()
    cells = np.loadtxt(data, dtype=str, delimiter=",")
    return replace(from_arrays(cells[:, :-1].astype(float), cells[:, -1]), name=Path(data).name)


def load_like(data: str | Path, layout: Layout, *, need_labels: bool, **options: Any) -> Dataset:
    """Read a test or prediction file. The keywords are the fields of `ReadOptions`."""
    return load(data, **options)
