from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mark1.data.arrays import from_arrays
from mark1.data.dataset import Dataset


def _small(name: str, x: list[tuple[int, int]], y: list[int], *columns: str) -> Dataset:
    data = from_arrays([[float(v) for v in r] for r in x], y, columns=columns or ("x1", "x2"))
    return replace(data, name=name, default_scale="none")


def _sk(name: str) -> Dataset:
    from sklearn import datasets

    b = getattr(datasets, "load_" + name.replace("-", "_"))()
    names = [str(n) for n in b.feature_names]
    return replace(from_arrays(b.data, b.target_names[b.target], columns=names), name=name)


_BITS = [(0, 0), (0, 1), (1, 0), (1, 1)]
_MELONS = [(10, 12), (100, 23), (105, 5), (10, 5), (80, 10), (110, 7)]
BUILT_IN: dict[str, Callable[[], Dataset]] = {
    "and": partial(_small, "and", _BITS, [0, 0, 0, 1]),
    "or": partial(_small, "or", _BITS, [0, 1, 1, 1]),
    "xor": partial(_small, "xor", _BITS[1:] + _BITS[:1], [1, 1, 0, 0]),
    "watermelon": partial(_small, "watermelon", _MELONS, [0, 0, 1, 0, 0, 1], "weight", "price"),
    **{name: partial(_sk, name) for name in ("iris", "digits", "wine", "breast-cancer")},
}
