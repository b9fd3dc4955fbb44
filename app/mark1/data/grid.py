"""What a text file and a workbook have in common."""

from collections.abc import Iterator
from dataclasses import dataclass

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""


@dataclass(frozen=True)
class Grid:
    rows: Iterator[Row]
    """Blank rows are left out."""
    prefers_point: bool = True
    """1.234 is a little over one, unless other cells show a decimal comma."""


def is_blank(cells: list[str]) -> bool:
    return not any(map(str.strip, cells))
