"""What a user can say about a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mark1.common.schema import Checked

SETTLED_BY_A_LAYOUT = ("positive", "columns", "drop", "match_case")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Checked):
    """Each field is the command-line option of the same name. None leaves it to the reader.

    A column is given by name or by position: 1 is the first and -1 the last. A list of columns
    or rows may be one string, as it is typed: "age,3-7".
    """

    label: str | int | None = None
    """The column of labels. Default: the last."""
    positive: str | float | bool | None = None
    """The label that fires the output. Of more than two, it is learned against the rest."""
    columns: str | int | Sequence[str | int] | None = None
    """Use only these columns as features, in this order."""
    drop: str | int | Sequence[str | int] | None = None
    """Leave these columns out."""
    drop_rows: str | int | Sequence[str | int] | None = None
    """Leave these rows out, numbered as a spreadsheet numbers them."""
    skip_missing: bool = False
    """Leave out rows with a missing value, and say how many."""
    match_case: bool = False
    """Keep labels and categories apart that differ only in case."""
    header: bool | None = None
    """Whether the table starts with a row of column names."""
    delimiter: str | None = None
    """The character between cells, or "tab" or "space"."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    encoding: str | None = None
    """The encoding of a text file. Default: UTF-8, with or without a byte-order mark."""
    sheet: str | int | None = None
    """The sheet of a workbook, by name or position."""
