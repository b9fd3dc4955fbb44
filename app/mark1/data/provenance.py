"""Columns that say when or from whom a row was recorded, judged on all of their values.

In a log, a time or a patient's number predicts the labels of the training rows and of no others.
A sensor's number recurs, though, and may matter: it is a category.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.data.columns import Choice, Column
from mark1.data.kinds import IDENTIFIER, is_a_current, leaving_out, names_individuals
from mark1.data.layout import Period
from mark1.data.samples import Samples
from mark1.data.spellings import Spellings

_STAMP_WORDS = {"timestamp", "timestamps", "stamp", "datetime", "date", "unixtime", "unix", "utc"}
_TIME_WORDS = _STAMP_WORDS | {
    *("time", "t", "ts", "epoch", "elapsed", "uptime", "clock", "tick", "ticks", "millis"),
    *("micros", "nanos", "seconds", "milliseconds", "microseconds", "nanoseconds", "created"),
}
_QUALIFIERS = {
    *("s", "sec", "secs", "ms", "msec", "us", "usec", "μs", "ns", "min", "minutes", "h", "hours"),
    *("sample", "log", "system", "device", "sensor", "event", "local", "gps", "arrival"),
    *("creation", "at", "in", "start", "end", "rel", "relative", "abs", "absolute", "step"),
}
_ENOUGH_ROWS = 20
"""In fewer rows, rising values may be a setting that was stepped through."""
_SINCE_1970 = 1e9
"""A Unix time in seconds. A counter or a rising reading is unlikely to be so large."""
_FEW_VALUES, _MOST_VALUES = 10, 64
_LONGEST_INTERVAL = 2.5
"""Times the median. A longer one is a pause in the recording."""


def without_provenance(
    choice: Choice, samples: Samples, columns: list[Column], *, asked: bool, keep_numbers: bool
) -> tuple[Choice, Samples]:
    """Leave out times and identifiers, unless they were `asked` for, and mark the categories.

    With `keep_numbers`, a column of numbers stays one.
    """
    assert samples.labels is not None
    reasons, categories = {}, dict(samples.categories)
    for column, spellings in samples.categories.items():
        named = column.named_as_id and not column.lists_values
        if named and not _is_category(column, spellings.codes, samples.labels.codes):
            reasons[column] = IDENTIFIER
    for column, values in zip(choice.numeric, samples.numbers.T, strict=True):
        if _is_time(column, values):
            reasons[column] = "seems to hold times"
        elif column.named_as_id and _may_be_codes(values) and not is_a_current(column, columns):
            distinct, codes = np.unique(values, return_inverse=True)
            if not _is_category(column, codes, samples.labels.codes):
                reasons[column] = IDENTIFIER
            elif not keep_numbers:
                names = [str(int(value)) for value in distinct]
                categories[column] = Spellings(names, codes, samples.labels.rows, str(column))

    notes = list(choice.notes)
    for column in list(reasons):
        if asked or len(choice.features) == 1 or (keep_numbers and column not in categories):
            note = f"{column} {reasons.pop(column)}, and is learned from"
            notes += [] if note in notes else [note]
    categorical = tuple(column for column in choice.features if column in categories)
    kept = leaving_out(replace(choice, categorical=categorical, notes=tuple(notes)), reasons)
    return kept, replace(samples, categories=categories).narrowed(choice, kept)


def periods_of(file: str, choice: Choice, samples: Samples) -> dict[str, Period]:
    """This file's time from one row to the next, by its name, if a column gives the time."""
    for column, values in zip(choice.numeric, samples.numbers.T, strict=True):
        if _is_time(column, values) and (intervals := np.diff(values)).max(initial=0) > 0:
            return {file: Period(column.name, _usual_interval(intervals))}
    return {}


def _usual_interval(intervals: NDArray[Any]) -> float:
    """A coarse clock gives several rows one time, so it is shared among them."""
    ticks = np.flatnonzero(intervals > 0)
    usual = intervals[ticks] <= _LONGEST_INTERVAL * np.median(intervals[ticks])
    return float(intervals[ticks][usual].sum() / np.diff(ticks, prepend=-1)[usual].sum())


def _is_time(column: Column, values: NDArray[Any]) -> bool:
    """The name is not always enough: a reaction time is a measurement, and T a temperature."""
    words = set(column.words)
    says_time = bool(words & _TIME_WORDS) and column.name != "T"
    only_time = says_time and words <= _TIME_WORDS | _QUALIFIERS
    if only_time and words & _STAMP_WORDS:
        return True
    if len(values) < _ENOUGH_ROWS:
        return False
    if only_time:
        return _runs_one_way(values)
    large = (says_time or column.name is None) and values[0] >= _SINCE_1970
    return bool(large) and _runs_one_way(values)


def _runs_one_way(values: NDArray[Any]) -> bool:
    """A clock may repeat a value, and may start again for each recording."""
    rises = int(np.count_nonzero(values[1:] > values[:-1]))
    falls = int(np.count_nonzero(values[1:] < values[:-1]))
    return max(rises, falls) >= max(_FEW_VALUES, 9 * min(rises, falls))


def _may_be_codes(values: NDArray[Any]) -> bool:
    return bool(((values >= 0) & (values % 1 == 0)).all())


def _is_category(column: Column, codes: NDArray[Any], labels: NDArray[Any]) -> bool:
    """Whether later rows can be expected to have the same values."""
    count = int(codes.max()) + 1
    if names_individuals(column) or count > min(_MOST_VALUES, len(codes) / 2):
        return False
    runs = 1 + np.count_nonzero(codes[1:] != codes[:-1])
    if runs >= 3 * count:
        return True
    # A file may also be sorted by a category, which then has several labels for a value.
    pairs = np.unique(labels * count + codes)
    return count <= _FEW_VALUES and len(pairs) > count
