"""Labels and categories as they are written: which spellings mean the same, and likely typos."""

import difflib
import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mark1.common.wording import listing, quote
from mark1.data.cells import fold_word, tidy
from mark1_golden.limits import MAX_CLASSES

Label = int | float | str | bool


MAX_SPELLINGS = 16 * MAX_CLASSES
"""A column with more distinct values than this cannot hold labels, even with --positive."""

_INTEGER = re.compile(r"[+-]?\d{1,100}")
_REAL = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_STRAY_MARKS = " .,;:!'\"`"


@dataclass(frozen=True)
class Spellings:
    """A column of labels: each different value once, and which of them each sample has."""

    values: Sequence[Label]
    codes: NDArray[np.int64]
    rows: Sequence[int]
    """Each sample's row number."""
    column: str
    typed: bool = False
    """The values come from an array, so no two of them are spellings of one label."""

    def where(self, code: int) -> str:
        return f"row {self.rows[int(np.argmax(self.codes == code))]}, {self.column}"


class Encoder:
    """Collects a column of text, a block of rows at a time."""

    def __init__(self) -> None:
        self.spellings: dict[str, int] = {}
        self.codes = array("q")

    def extend(self, cells: Iterable[str]) -> None:
        spellings = self.spellings
        self.codes.extend(spellings.setdefault(cell, len(spellings)) for cell in cells)

    def spelled(self, rows: Sequence[int], column: object) -> Spellings:
        return Spellings(list(self.spellings), np.asarray(self.codes, np.int64), rows, str(column))


def look_up(spellings: Spellings, names: Sequence[Label]) -> list[int | None]:
    """For each of `spellings.values`, its index in `names`, or None."""
    return list(map(_Index(names).find, spellings.values))


def find(label: Label, names: Sequence[Label]) -> int | None:
    return _Index(names).find(label)


def name_among(label: Label, names: Sequence[Label]) -> Label:
    """A new label's name: a number if the first of the others is one, and else tidy text."""
    number = _number(label)
    return tidy(str(label)) if number is None or isinstance(names[0], str) else number


def merge(spellings: Spellings, match_case: bool) -> tuple[list[Label], NDArray[np.int64]]:
    """Merge the spellings that mean the same, and name each group by its commonest spelling.

    Returns the names in order, and for each of `spellings.values` the number of its name.
    """
    values, typed = spellings.values, spellings.typed
    keys = [value if typed else _key(value, match_case) for value in values]
    votes = defaultdict[Hashable, Counter[Label]](Counter)
    for key, value, count in zip(keys, values, np.bincount(spellings.codes), strict=True):
        votes[key][value if typed else tidy(str(value))] += int(count)
    names = {key: spelled.most_common(1)[0][0] for key, spelled in votes.items()}
    numbers = {key: number for key in names if (number := _number(names[key])) is not None}
    if len(numbers) == len(names):
        order = sorted(names, key=numbers.__getitem__)
        names |= {} if typed else numbers
    else:
        order = sorted(names, key=lambda key: (str(names[key]).casefold(), str(names[key])))
    place = {key: n for n, key in enumerate(order)}
    return [names[key] for key in order], np.array([place[key] for key in keys], np.int64)


def _number(label: Label) -> int | float | None:
    """1, +1, 1.0 and 1,0 are all the integer 1."""
    text = tidy(str(label))
    if _INTEGER.fullmatch(text):
        return int(text)
    if len(text) > 100 or not _REAL.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() else value


def _key(label: Label, match_case: bool) -> Hashable:
    """Equal for two spellings of one label."""
    if (number := _number(label)) is not None:
        return number
    return tidy(str(label)) if match_case else fold_word(str(label))


class _Index:
    """Finds a label among classes: as it is, or else in any case."""

    def __init__(self, classes: Sequence[Label]) -> None:
        self._exact = {name: index for index, name in enumerate(classes)}
        self._spaced = {_key(name, True): index for index, name in enumerate(classes)}
        self._folded = {_key(name, False): index for index, name in enumerate(classes)}

    def find(self, label: Label) -> int | None:
        found = self._spaced.get(_key(label, True), self._folded.get(_key(label, False)))
        return self._exact.get(label, found)


def remarks_on(
    spellings: Spellings, names: list[Label], numbers: NDArray[np.int64], noun: str
) -> list[str]:
    """Notes on what `merge` has merged, and on names that may be typos."""
    notes, members = [], [np.flatnonzero(numbers == n).tolist() for n in range(len(names))]
    for name, codes in zip(names, members, strict=True):
        others = sorted({tidy(str(spellings.values[code])) for code in codes} - {name})
        if others and _number(name) is None:
            notes.append(f"read {listing(others)} as {quote(name)}; --match-case keeps them apart")
    if len(names) > MAX_CLASSES:
        return notes
    sizes = dict(zip(map(str, names), np.bincount(numbers[spellings.codes]).tolist(), strict=True))
    lone_is_odd = noun == "label" and len(names) > 2 and len(spellings.codes) >= 3 * len(names)
    for name, (code, *_) in zip(sizes, members, strict=True):
        meant = _intended_name(name, sizes)
        if meant or (lone_is_odd and sizes[name] == 1):
            rows = "no other row has" if sizes[name] == 1 else f"{sizes[name]:,} rows have"
            slip = f"Is it a slip for {quote(meant)}?" if meant else "Is it a slip?"
            written = quote(spellings.values[code])
            notes.append(f"{spellings.where(code)}: {rows} the {noun} {written}. {slip}")
            lone_is_odd = False  # one such note is enough
    return notes


def _intended_name(name: str, sizes: dict[str, int]) -> str | None:
    """A commoner name of which this may be a typo. Names that differ in a digit never are."""
    bare = name.strip(_STRAY_MARKS)
    if bare != name and bare in sizes:
        return bare
    if sizes[name] > 1 or any(other != name == other.strip(_STRAY_MARKS) for other in sizes):
        return None
    digits = re.findall(r"\d", name)
    common = [n for n, size in sizes.items() if size > 1 and re.findall(r"\d", n) == digits]
    alike = difflib.get_close_matches(name[:100], common, n=1, cutoff=0.8)
    return alike[0] if alike and _number(name) is None else None
