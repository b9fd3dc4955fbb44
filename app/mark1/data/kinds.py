"""What a feature column holds: numbers, categories, or identifiers."""

import re
from dataclasses import replace
from itertools import pairwise

from mark1.data.cells import fold, fold_word, is_missing_number, is_number, is_time, number
from mark1.data.columns import Choice, Column
from mark1.data.samples import Table
from mark1_golden import InputError

_QUANTITY = re.compile(r"[-+($€£¥ ]*[.,]?\d|(usd|eur|gbp|chf) ?-?\d|[-+]?inf(inity)?$|#\w+.*[!?]$")
_RANGE_OR_RANK = re.compile(r"[\d.]+ ?(-|to) ?[\d.]+$|\d+\+$|\d+(st|nd|rd|th)\b")
_COUNTER = re.compile(
    r"#|no|nr|index|idx|row|record|serial|"
    r"(row|record|serial|sample|case|s|sl|sr) ?(#|no|nr|num|number|index)"
)
_INDIVIDUALS = {
    *("patient", "subject", "person", "participant", "user", "customer", "client", "student"),
    *("session", "recording", "trial", "run", "case", "sample"),
}
IDENTIFIER = "seems to be an identifier"
_ENOUGH_ROWS = 10
"""The fewest rows from which values alone show that a column is a row counter."""


def select_features(table: Table, choice: Choice, *, keep_text: bool, keep_numbers: bool) -> Choice:
    """Mark the categories, and leave out identifiers, which give away a sorted file's classes."""
    categorical, left_out, notes = [], {}, []
    for column in choice.features:
        if column.lists_values:
            categorical.append(column)
        elif not column.declared and _holds_text(table, column):
            if not keep_text and (reason := _unusable_text(column, _values(table, column))):
                left_out[column] = reason
            else:
                categorical.append(column)
        elif _is_identifier(table, column):
            if keep_numbers or len(choice.features) == 1:
                notes.append(f"{column} {IDENTIFIER}, and is learned from")
            else:
                left_out[column] = IDENTIFIER
        elif column == choice.features[0] and _counts_rows(_values(table, column)):
            notes.append(f"{column} seems to number the rows; --drop leaves it out")
    choice = replace(choice, categorical=tuple(categorical), notes=(*choice.notes, *notes))
    return leaving_out(choice, left_out)


def leaving_out(choice: Choice, reasons: dict[Column, str]) -> Choice:
    features = [column for column in choice.features if column not in reasons]
    if not features:
        column, reason = next(iter(reasons.items()))
        raise InputError(
            f"there is no feature to learn from: {column} {reason}. If it holds the labels, "
            f"give --label {column.as_option}; to learn from it, --columns {column.as_option}."
        )
    notes = [
        f"left out {column}, which {reason}; --columns can ask for it"
        for column, reason in reasons.items()
    ]
    categorical = tuple(column for column in choice.categorical if column not in reasons)
    return Choice(features, choice.label, (*choice.notes, *notes), categorical)


def is_quantity(cell: str) -> bool:
    """A number, or a malformed one: 12 kg, $5, 1.2.x, inf or #DIV/0!."""
    if is_number(cell):
        return True
    text = fold(cell)
    return bool(_QUANTITY.match(text)) and not (is_time(text) or _RANGE_OR_RANK.match(text))


def _values(table: Table, column: Column) -> list[str]:
    return [cell for cell in table.head(column) if not is_missing_number(cell)]


def _holds_text(table: Table, column: Column) -> bool:
    """One number, even a malformed one, makes it a column of numbers, where text is a fault."""
    if any(map(is_number, table.head(column))):
        return False
    values = _values(table, column)
    if column.named_as_id and _mostly_differ(values):  # such as 3f2a-77
        return True
    return bool(values) and not any(map(is_quantity, values))


def _unusable_text(column: Column, values: list[str]) -> str | None:
    if names_individuals(column):
        return IDENTIFIER
    folded = list(map(fold_word, values))
    if all(map(is_time, folded)):
        return "holds dates or times"
    if _mostly_differ(folded):
        return "holds text that seldom repeats"
    return None


def _mostly_differ(values: list[str]) -> bool:
    distinct = len(set(values))
    return distinct == len(values) > 0 or distinct > max(_ENOUGH_ROWS, 0.8 * len(values))


def _is_identifier(table: Table, column: Column) -> bool:
    """Both the name and the values must suggest it: Id may be a current, and NO a gas."""
    if column.name is None:
        # In a small table, a count may as well be a dose or a setting that was stepped through.
        values = _values(table, column) if column.index == 0 else []
        return len(values) >= 50 and len(table.columns) >= 5 and _counts_rows(values)
    if not column.named_as_id and not _COUNTER.fullmatch(" ".join(column.words)):
        return False
    values = _values(table, column)
    numbers = [number(value, ".") for value in values]
    if len(numbers) < 3 or not all(n >= 0 and n.is_integer() for n in numbers):
        return False
    if not column.named_as_id:
        return all(a < b for a, b in pairwise(numbers))
    unique = _mostly_differ(values) and not is_a_current(column, table.columns)
    return unique or names_individuals(column)


def names_individuals(column: Column) -> bool:
    """Later data comes from other patients or sessions, so their numbers are of no use."""
    return column.named_as_id and not _INDIVIDUALS.isdisjoint(column.words)


def is_a_current(column: Column, columns: list[Column]) -> bool:
    """Id is a motor's current beside Iq, and a transistor's beside its voltages."""
    beside = any(other.words[:1] in (["iq"], ["vgs"], ["vds"]) for other in columns)
    return beside and column.words[0] == "id"


def _counts_rows(values: list[str]) -> bool:
    numbers = [number(value, ".") for value in values]
    counts_up = all(b - a == 1 for a, b in pairwise(numbers))
    return len(numbers) >= _ENOUGH_ROWS and numbers[0] in (0, 1) and counts_up
