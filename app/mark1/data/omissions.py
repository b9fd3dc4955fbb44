"""Rows that the user asks to leave out, and the notes that own up to them."""

import re
from collections.abc import Sequence

from mark1.data.options import ReadOptions
from mark1.wording import counted, listing
from mark1_golden import InputError


class Omissions:
    def __init__(self, options: ReadOptions) -> None:
        self.spans = [] if options.drop_rows is None else _spans(options.drop_rows)
        self._skip_missing = options.skip_missing
        self._dropped: list[int] = []
        self._incomplete: list[int] = []

    def drop(self, row: int) -> bool:
        """Whether --drop-rows names this row."""
        named = any(row in span for span in self.spans)
        if named:
            self._dropped.append(row)
        return named

    def missing(self, row: int, column: object) -> None:
        """Record a row with a missing value, or refuse it."""
        if not self._skip_missing:
            raise InputError(
                f"row {row}, {column}: the value is missing. Fill it in, or leave out such rows "
                "with --skip-missing, or the column with --drop."
            )
        self._incomplete.append(row)

    def notes(self) -> list[str]:
        reasons = {"as asked": self._dropped, "with a missing value": self._incomplete}
        notes = [
            f"left out {counted(len(rows), 'row')} {reason}: {listing(rows)}"
            for reason, rows in reasons.items()
            if rows
        ]
        if empty := [s.start for s in self.spans if not any(row in s for row in self._dropped)]:
            notes.append(f"--drop-rows names rows that hold no data: {listing(empty)}")
        return notes

    def nothing_left(self) -> InputError:
        return InputError("; ".join(["there are no rows of data", *self.notes()]))


def _spans(given: str | int | Sequence[str | int]) -> list[range]:
    text = str(given) if isinstance(given, str | int) else ",".join(map(str, given))
    spans = []
    for part in filter(None, map(str.strip, text.split(","))):
        ends = re.fullmatch(r"([1-9]\d{0,9})(?:-([1-9]\d{0,9}))?", part)
        if not ends or not (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise InputError(f"--drop-rows takes row numbers such as 1-3,152, not {part!r}")
        spans.append(span)
    return spans
