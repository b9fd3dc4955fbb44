"""Rows that cannot be used: left out with a note if the user asks, and else refused."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from mark1.common.wording import counted, listing
from mark1.data.columns import Column
from mark1.data.options import ReadOptions
from mark1_golden import InputError

_MOST_FAULTS = 10


class Omissions:
    def __init__(self, options: ReadOptions) -> None:
        self.spans = [] if options.drop_rows is None else _spans(options.drop_rows)
        self._skip_missing = options.skip_missing
        self._dropped: list[int] = []
        self._incomplete: set[int] = set()
        self.faults: dict[Column | str, tuple[int, str]] = {}
        """Each column's first fault and its row, collected so that one run reports them all."""

    def drop(self, row: int) -> bool:
        """Whether --drop-rows names this row."""
        named = any(row in span for span in self.spans)
        if named:
            self._dropped.append(row)
        return named

    def missing(self, row: int, column: Column | str) -> None:
        """Record a row with a missing value, as left out or as a fault."""
        if self._skip_missing:
            self._incomplete.add(row)
        else:
            self.refuse(
                row,
                column,
                "the value is missing. Fill it in, or leave out such rows with --skip-missing, "
                "or the column with --drop.",
            )

    def refuse(self, row: int, column: Column | str, cause: str) -> None:
        self.faults.setdefault(column, (row, f"row {row}, {column}: {cause}"))

    def raise_faults(self, *others: str) -> None:
        columns = sorted(self.faults, key=lambda column: self.faults[column][0])
        lines = [self.faults[column][1] for column in columns[:_MOST_FAULTS]]
        if rest := columns[_MOST_FAULTS:]:
            lines.append(f"There are also faults in {', '.join(map(str, rest[:100]))}")
            lines[-1] += f" and {len(rest) - 100:,} more." if len(rest) > 100 else "."
        if len(columns) > 1:
            lines.insert(0, f"{len(columns):,} columns cannot be read.")
        if lines or others:
            raise InputError("\n".join([*lines, *others]))

    def notes(self) -> list[str]:
        reasons = {"as asked": self._dropped, "with a missing value": sorted(self._incomplete)}
        notes = [
            f"left out {counted(len(rows), 'row')} {reason}: {listing(rows)}"
            for reason, rows in reasons.items()
            if rows
        ]
        if empty := [s.start for s in self.spans if not any(row in s for row in self._dropped)]:
            notes.append(f"--drop-rows names rows that hold no data: {listing(empty)}")
        return notes

    def breaks(self, kept: Sequence[int]) -> list[int]:
        """Given the numbers of the rows that were kept, the indices of those that follow a gap."""
        return [bisect_left(kept, row) for row in (*self._dropped, *self._incomplete)]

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
