"""Delimited text: CSV, TSV and their relatives."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import mode
from typing import TextIO

from mark1.data.cells import is_number
from mark1.data.files import lines_of
from mark1.data.grid import Grid, Row, is_blank
from mark1.data.limits import check_size
from mark1.data.options import ReadOptions
from mark1_golden import InputError

_SAMPLE_CHARACTERS = 1 << 18
_SAMPLE_LINES = 100
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_LIBSVM_LINE = re.compile(r"[+-]?\d+( +\d+:[-+.\de]+){2,}\s*")


def read_delimited(file: TextIO, size: int, options: ReadOptions) -> Grid:
    head = list(lines_of([file.readline(), *file.readlines(_SAMPLE_CHARACTERS)]))
    sample = [line for line in head if line.strip()][:_SAMPLE_LINES]
    sample = sample[len(sample) // 2 :]  # below any titles
    if sample and all(map(_LIBSVM_LINE.fullmatch, sample)):
        raise InputError("this looks like LIBSVM data. To read it as that, end its name in .svm.")
    if any(line.lower().startswith("@problemname") for line in head[:_SAMPLE_LINES]):
        raise InputError(
            "this is the .ts format of sktime and aeon, which mark1 does not read. Save it as "
            "CSV, with a row for each series and the label last."
        )
    if any(line.lower().startswith("@relation") for line in head[:_SAMPLE_LINES]):
        raise InputError("this looks like ARFF. To read it as that, end its name in .arff.")
    lines: Iterable[str] = chain(head, file)
    bare = list(map(_without_terminator, sample))
    delimiter = _guess(bare) if options.delimiter is None else _given(options.delimiter)
    if delimiter != ";" and 2 * sum(line.rstrip().endswith(";") for line in sample) > len(sample):
        sample, lines = bare, map(_without_terminator, lines)
    width = _width(_split(sample, delimiter))
    # Refuse a huge file before reading it. The margin allows for longer lines further down.
    check_size(size * len(head) // (4 * sum(map(len, head)) + 1), width)
    return Grid(
        _rows(lines, delimiter, width),
        point="doubtful" if delimiter == ";" else "likely",
        opens_with_quotes=all(line.startswith('"') for line in sample),
    )


def _without_terminator(line: str) -> str:
    """Some loggers end each row with a semicolon, whatever stands between its cells."""
    text = line.rstrip()
    return text.removesuffix(";") + "\n" if text.endswith(";") else line


def _rows(lines: Iterable[str], delimiter: str, width: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = line = 0
    try:
        for number, cells in enumerate(reader, 1):
            line += 1
            if reader.line_num != line:
                line = reader.line_num
                _check_quotes(number, cells, delimiter, max(width, len(cells)))
            if not is_blank(cells):
                yield number, cells
    except csv.Error:
        raise InputError(f"row {number + 1} has a huge cell. Is a quote left open?") from None


def _check_quotes(number: int, cells: list[str], delimiter: str, width: int) -> None:
    """A cell may hold line breaks, but a stray quote must not swallow the rows below it."""
    for column, cell in enumerate(cells, 1):
        if any(line.count(delimiter) >= width - 1 for line in cell.splitlines()[1:]):
            raise InputError(f"row {number}, column {column}: a quote is left open")


def _given(name: str) -> str:
    delimiter = _DELIMITER_NAMES.get(name, name)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"--delimiter must be one character, tab or space, not {name!r}")
    return delimiter


def _guess(lines: list[str]) -> str:
    """The delimiter that leaves the largest share of numbers. csv.Sniffer trips on 1,5;2,5."""

    def share_of_numbers(delimiter: str) -> float:
        cells = [cell for row in splits[delimiter][-10:] for cell in row[:100] if cell.strip()]
        return sum(map(is_number, cells)) / max(1, len(cells))

    splits = {delimiter: _split(lines, delimiter) for delimiter in "\t;|, "}
    candidates = [delimiter for delimiter in "\t;|," if _width(splits[delimiter]) > 1]
    fallback = " " if _width(splits[" "]) > 1 else ","
    return max(candidates, key=share_of_numbers, default=fallback)


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    """A line at a time, so that one open quote cannot spoil the whole sample."""
    try:
        return [next(csv.reader([x], delimiter=delimiter, skipinitialspace=True)) for x in lines]
    except csv.Error:  # a wide line is one huge cell to the wrong delimiter
        return []


def _width(rows: list[list[str]]) -> int:
    return mode(map(len, rows)) if rows else 1
