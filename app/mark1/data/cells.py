"""What the text of a cell means: a number, a missing value or a word."""

import math
import re
import unicodedata
from collections import Counter
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

_MISSING = {"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"}
_DASHES = {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "."}
_TRUTHS = {"false": 0.0, "true": 1.0}
_SWAP_MARKS = str.maketrans(".,", ",.")
_TYPOGRAPHY = str.maketrans(
    "\N{MINUS SIGN}\N{RIGHT SINGLE QUOTATION MARK}\N{FULLWIDTH FULL STOP}",
    "-'.",
    "\N{BOM}\N{ZERO WIDTH SPACE}",
)
_ACCOUNTING = re.compile(r"\((\d[^()]*)\)|(\d.*)-")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, '])(\d{2,3}\1)*\d{3}(\.\d*)?")
_TIME = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d\b|\d{4}-\d\d$"
    r"|\d\d?[ -][a-z]{3,9}[ -]\d{2,4}\b|[a-z]{3,9} \d\d?, \d{4}"
)


def tidy(cell: str) -> str:
    """The text without invisible differences, and without single quotes around it."""
    text = " ".join(unicodedata.normalize("NFC", cell).translate(_TYPOGRAPHY).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == "'" else text


def fold(cell: str) -> str:
    """The form in which two cells are compared: tidy, and in lower case."""
    return tidy(cell).casefold()


def fold_word(cell: str) -> str:
    """Like `fold`, but it also ignores width and style. Not for numbers: 10² becomes 102."""
    return unicodedata.normalize("NFKC", fold(cell))


def is_time(cell: str) -> bool:
    """A date, a time of day or both."""
    return bool(_TIME.match(fold(cell)))


def is_missing(cell: str) -> bool:
    return fold(cell) in _MISSING


def is_missing_number(cell: str) -> bool:
    """A dash is a fine label, but where a number belongs it means that there is none."""
    return is_missing(cell) or cell.strip() in _DASHES


def is_number(cell: str) -> bool:
    return math.isfinite(number(cell, ".")) or math.isfinite(number(cell, ","))


def number(cell: str, decimal: str) -> float:
    """The cell's value with this decimal mark, or NaN."""
    if "_" in cell:  # Python alone reads 2024_01 as a number
        return math.nan
    if decimal == ",":
        cell = cell.translate(_SWAP_MARKS)
    try:
        return float(cell)
    except ValueError:
        cell = fold(cell)
    if negative := _ACCOUNTING.fullmatch(cell):  # (2.5) and 2.5-
        cell = "-" + (negative[1] or negative[2])
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    try:
        return float(cell)
    except ValueError:
        return _TRUTHS.get(cell, math.nan)


def numbers(cells: list[str], decimal: str) -> NDArray[np.float64]:
    """`number` of every cell, in one call to numpy when all of them are plain."""
    text = "".join(cells)
    if "_" not in text and (decimal == "." or "." not in text):
        with suppress(ValueError):
            plain = cells if decimal == "." else [cell.replace(",", ".") for cell in cells]
            return np.array(plain, dtype=np.float64)
    return np.array([number(cell, decimal) for cell in cells], dtype=np.float64)


def may_group_thousands(column: list[str]) -> bool:
    """Whether a cell such as 1.500 stands among whole numbers, and could well be one of them."""
    wholes = [abs(number(cell, ".")) for cell in column if cell.strip().lstrip("+-").isdecimal()]
    # Whatever writes 7 and not 7.000 would also write 1.5 and not 1.500.
    padded = any("." in cell and cell.rstrip().endswith("0") for cell in column)
    return bool(wholes) and (padded or max(wholes) >= 100)


def decimal_marks(cells: list[str]) -> tuple[str | None, list[int]]:
    """The decimal mark that the cells show, if any, and the cells that read both ways (1,234)."""
    text = "".join(cells)
    if "." not in text and "," not in text:
        return None, []
    votes = Counter[str]()
    ambiguous = []
    for index, cell in enumerate(cells):
        if "." in cell or "," in cell:
            marks = [mark for mark in ".," if math.isfinite(number(cell, mark))]
            if len(marks) == 1:
                votes.update(marks)
            elif marks:
                ambiguous.append(index)
    return max(votes, key=votes.__getitem__, default=None), ambiguous
