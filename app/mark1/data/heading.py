"""The top of a table: which rows are titles, which is the header, and where the data starts.

Taking a damaged sample for a title or a header would lose it, so a doubtful row is never
skipped: it stays as data, whose checks then name the damage, or the user is asked.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode
from typing import Literal

from mark1.common.wording import counted, quote
from mark1.data.cells import fold, is_missing_number, is_number, number, tidy
from mark1.data.columns import LABEL_NAMES, Column
from mark1.data.grid import Grid, Row
from mark1_golden import InputError

_OPENS_WITH_A_WORD = re.compile(r"# |\W*[^\W\d]{2}")
_ENOUGH_ROWS = 10
"""The fewest rows in which a value that occurs only once counts as unusual."""


@dataclass(frozen=True)
class Heading:
    rows: int
    """How many of the first rows are not data."""
    columns: list[Column]
    width: int
    """The number of cells in a row, up to the end of the last column."""
    empty: list[int]
    """Columns within that width that have no name and no values: margins and spacers."""
    notes: list[str]


def read_heading(
    head: list[Row], grid: Grid, header: bool | None, expected: Collection[str]
) -> Heading:
    """Judge a table by its first rows. `expected` are the column names that a model knows."""
    start = _count_titles([cells for _, cells in head])
    notes = [
        f"skipped row {row} as a title: {quote(' '.join(_filled(cells)))}"
        for row, cells in head[:start]
    ]
    row, top = head[start]
    body = [cells for _, cells in head[start + 1 :]]
    if top[0] == "#" and body and len(top) == len(body[0]) + 1:
        top = top[1:]  # numpy.savetxt's comment sign, split off by a space
    if header is not False and _lacks_name_of_index(top, body, grid):
        top, header = ["", *top], True
    if header is None:
        header = _is_header(row, top, body, expected)
        if header and any(map(is_number, top)):
            notes.append(f"took row {row} for column names; --no-header reads it as data")
    if header:
        names = _names(top)
        width = max(_extent(names), _usual_extent(body or [names]))
        if len(names) < width:
            raise InputError(
                f"row {row} has {counted(len(names), 'name')}, but the rows below it have "
                f"{width} cells. Name every column, or check --delimiter."
            )
    else:
        names, body = [], [top, *body]
        length = mode(map(len, body))
        width = max(_extent(cells) for cells in body if len(cells) == length)

    columns: list[Column] = []
    empty = []
    for index in range(width):
        name = names[index] if names else ""
        if not name and not _values(body, index):
            empty.append(index)
        elif header and not columns and _is_index(name, _values(body, index)):
            notes.append(f"left out column {index + 1}, an index with no name")
        elif header and not name:
            notes.append(f"column {index + 1} has no name in row {row}")
            columns.append(Column(index, f"column {index + 1}"))
        else:
            columns.append(Column(index, name or None, grid.declared.get(index)))
    return Heading(start + header, columns, width, empty, notes)


def _count_titles(rows: list[list[str]]) -> int:
    lower = rows[len(rows) // 2 :]
    extent, filled = _usual_extent(lower), mode(len(_filled(cells)) for cells in lower)
    spans = (_extent(cells) >= extent and 2 * len(_filled(cells)) > filled for cells in rows)
    start = next((index for index, full in enumerate(spans) if full), 0)
    # Above a row of names, whatever does not start with a number is a title.
    named = not any(map(is_number, rows[start]))
    for count, cells in enumerate(rows[:start]):
        title = not is_number(_filled(cells)[0]) if named else _is_title(cells, filled)
        if not title or (not named and any(cells[0] in below for below in rows[start:])):
            return count
    return start


def _is_title(cells: list[str], usual: int) -> bool:
    """A title is a few words at the left: too few to be a damaged row of `usual` cells."""
    filled = _filled(cells)
    words = re.split(r"[\s,;|]+", " ".join(filled).strip())
    return (
        bool(_OPENS_WITH_A_WORD.match(cells[0]))
        and 2 * len(filled) <= usual
        and not any(map(is_number, filled))
        and not is_missing_number(words[0])
        and (words[0].startswith("#") or sum(map(is_number, words)) < max(2, usual - 2))
    )


def _is_header(row: int, top: list[str], body: list[list[str]], expected: Collection[str]) -> bool:
    if expected and {fold(name) for name in expected} <= {fold(name) for name in _names(top)}:
        return True
    if not any(map(is_number, top)):
        body = [cells for cells in body if cells != top]  # files joined end to end
    if not body:
        return not any(map(is_number, top))

    kinds = [_kind(cell, _values(body, index)) for index, cell in enumerate(top)]
    numeric, words, repeated, unique = (
        [index for index, kind in enumerate(kinds) if kind == wanted]
        for wanted in ("number", "word", "repeated", "unique")
    )
    if not numeric and not repeated:
        return bool(words) or len(unique) > 1

    # Numbers can be names too: pandas writes 0, 1, 2 and a spectrometer its wavelengths.
    values = [number(top[index], ".") for index in numeric]
    ordered = {(a < b) - (a > b) for a, b in pairwise(values)} in ({1}, {-1})
    counting = [top[index].strip() for index in numeric] == list(map(str, range(len(numeric))))
    if ordered and any(fold(top[index]) in LABEL_NAMES for index in words + unique):
        return True
    odd_label = _is_odd_label(top, body)
    if counting and len(numeric) > 2 and odd_label:
        return True

    if words:
        raise InputError(
            f"row {row}, column {words[0] + 1}: {quote(top[words[0]])} is not a number, yet the "
            "row looks like data. Correct it, or say what the row is with --header or --no-header."
        )
    if len(numeric) > 2:
        doubtful = counting or (ordered and odd_label)
    else:
        doubtful = counting and bool(unique) and odd_label
    if doubtful and not repeated:
        raise InputError(f"row {row} could be column names or data. Give --header or --no-header.")
    return False


def _kind(cell: str, below: list[str]) -> Literal["number", "word", "repeated", "unique"] | None:
    """Above numbers, a cell is a number or a word. Above text, it is repeated below or unique."""
    if is_missing_number(cell):
        return None
    if _mostly_numbers(below):
        return "number" if is_number(cell) else "word"
    return "repeated" if fold(cell) in map(fold, below) else "unique"


def _is_odd_label(top: list[str], body: list[list[str]]) -> bool:
    """Whether the last column holds a few repeated values, and the top row none of them."""
    last = _extent(top) - 1
    below = Counter(map(fold, _values(body, last)))
    return below.total() >= max(_ENOUGH_ROWS, 2 * len(below)) and fold(top[last]) not in below


def _is_index(name: str, values: list[str]) -> bool:
    """The row names that pandas and R write: all different, and none of them a measurement."""
    return (
        name in ("", "Unnamed: 0")
        and len(set(values)) == len(values)
        and all(value.strip().isdigit() or not is_number(value) for value in values)
    )


def _lacks_name_of_index(top: list[str], body: list[list[str]], grid: Grid) -> bool:
    """R's write.table names every column but the first, which holds the rows' names."""
    if not body or any(map(is_number, top)) or len(top) >= mode(map(len, body)):
        return False
    if not 1 < _extent(top) == _usual_extent(body) - 1:
        return False
    first = [cells[0].strip() for cells in body]
    counting = first == [str(n + 1) for n in range(len(first))]
    # Other bare numbers could be a feature, in a table whose last name is the one that is missing.
    marked = grid.opens_with_quotes or counting or not any(map(is_number, first))
    return marked and _is_index("", first)


def _names(cells: list[str]) -> list[str]:
    names = [tidy(cell) for cell in cells]
    return [names[0].removeprefix("# "), *names[1:]]  # as numpy.savetxt writes a header


def _mostly_numbers(values: list[str]) -> bool:
    sample = [value for value in values[:20] if not is_missing_number(value)]
    return 2 * sum(map(is_number, sample)) >= len(sample) > 0


def _values(rows: list[list[str]], index: int) -> list[str]:
    return _filled([cells[index] for cells in rows if index < len(cells)])


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _extent(cells: list[str]) -> int:
    """The row's length without the empty cells at its end."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _usual_extent(rows: list[list[str]]) -> int:
    return mode(map(_extent, rows))
