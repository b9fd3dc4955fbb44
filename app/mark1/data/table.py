"""Rows of text to samples, a block at a time, so that only the numbers stay in memory."""

import math
from array import array
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, compress, islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from mark1.common.wording import counted, quote
from mark1.data.cells import (
    decimal_marks,
    is_missing,
    is_missing_number,
    is_number,
    may_group_thousands,
    numbers,
)
from mark1.data.columns import Choice, Column
from mark1.data.grid import Grid, Row
from mark1.data.heading import read_heading
from mark1.data.labels import too_many_categories, too_many_labels
from mark1.data.limits import HEAD_ROWS, check_size
from mark1.data.omissions import Omissions
from mark1.data.options import ReadOptions
from mark1.data.samples import Samples
from mark1.data.spellings import MAX_SPELLINGS, Encoder
from mark1_golden import InputError

_HEAD_CELLS = 200_000
_BLOCK_CELLS = 16_384


class TextTable:
    def __init__(self, grid: Grid, options: ReadOptions, expected: Collection[str]) -> None:
        self._decimal: str | None = options.decimal
        self._point = grid.point
        self._omissions = omissions = Omissions(options)
        rows = grid.rows
        if omissions.spans:
            rows = (row for row in rows if not omissions.drop(row[0]))
        head = _head(rows)
        if not head:
            raise omissions.nothing_left() if omissions.notes() else InputError("the file is empty")
        self._heading = read_heading(head, grid, options.header, expected)
        self._head = head[self._heading.rows :]
        self._rows = chain(self._head, rows)
        self.columns = self._heading.columns

    def head(self, column: Column) -> Iterator[str]:
        width = self._heading.width
        return (cells[column.index] for _, cells in self._head if len(cells) >= width)

    def read(self, choice: Choice, *, need_labels: bool, gaps: bool = False) -> Samples:
        values, rows = array("d"), array("q")  # these grow in place
        label, numeric, faults = choice.label, choice.numeric, self._omissions.faults
        every_label = need_labels and not gaps
        needed = [*choice.categorical, label] if label and every_label else choice.categorical
        words = {column: Encoder() for column in (*choice.categorical, label) if column}
        try:
            for block in self._blocks():
                if faults:  # read on, but only to find the other columns' faults
                    numeric = [column for column in numeric if column not in faults]
                found = self._numbers(block, numeric)
                whole = self._finite(block, found, numeric) & self._filled(block, needed)
                if faults:
                    continue
                block = list(compress(block, whole))
                values.frombytes(found[whole].tobytes())
                rows.extend(row for row, _ in block)
                for column in list(words):
                    words[column].extend(cells[column.index] for _, cells in block)
                    if len(words[column].spellings) <= MAX_SPELLINGS:
                        continue
                    if column in choice.features:
                        raise too_many_categories(column)
                    if column == label:
                        if need_labels:
                            raise too_many_labels(column)
                        del words[column]
        except InputError as error:
            self._omissions.raise_faults(str(error))
        self._omissions.raise_faults()
        if not rows:
            raise self._omissions.nothing_left()
        spelled = {column: seen.spelled(rows, column) for column, seen in words.items()}
        return Samples(
            np.frombuffer(values).reshape(len(rows), len(numeric)),
            {column: spelled[column] for column in choice.categorical},
            spelled.get(label) if label else None,
            self._heading.notes + self._omissions.notes(),
            breaks=self._omissions.breaks(rows),
        )

    def _blocks(self) -> Iterator[list[Row]]:
        width, empty = self._heading.width, self._heading.empty
        count = 0
        while block := list(islice(self._rows, 1 + _BLOCK_CELLS // width)):
            count += len(block)
            check_size(count, width)
            for row, cells in block:
                if len(cells) != width or empty:
                    self._check_shape(row, cells)
            yield block

    def _check_shape(self, row: int, cells: list[str]) -> None:
        width = self._heading.width
        advice = f"Correct the row, or leave it out with --drop-rows {row}."
        if len(cells) < width:
            raise InputError(
                f"row {row} has {counted(len(cells), 'cell')}, but the table has {width} "
                f"columns: it ends after column {len(cells)}, at {quote(cells[-1])}. {advice}"
            )
        for index in chain(self._heading.empty, range(width, len(cells))):
            if cells[index].strip():
                raise InputError(
                    f"row {row}, column {index + 1}: {quote(cells[index])} is outside the "
                    f"table's {counted(len(self.columns), 'column')}. {advice}"
                )

    def _numbers(self, block: list[Row], columns: list[Column]) -> NDArray[np.float64]:
        """NaN stands for every cell that is not a number."""
        if not columns:
            return np.empty((len(block), 0))
        picked = map(itemgetter(*(column.index for column in columns)), map(itemgetter(1), block))
        cells = list(chain.from_iterable(picked) if len(columns) > 1 else picked)
        if self._decimal is None:
            self._settle_decimal(block, columns, cells)
        return numbers(cells, self._decimal or ".").reshape(len(block), -1)

    def _settle_decimal(self, block: list[Row], columns: list[Column], cells: list[str]) -> None:
        self._decimal, ambiguous = decimal_marks(cells)
        if self._decimal or not ambiguous:
            return
        width = len(columns)
        doubtful = [
            self._point == "doubtful"
            or (self._point == "likely" and may_group_thousands(cells[column::width]))
            for column in range(width)
        ]
        for index in ambiguous:
            row, column = divmod(index, width)
            if "," in cells[index] or doubtful[column]:
                raise InputError(
                    f"row {block[row][0]}, {columns[column]}: the mark in "
                    f"{quote(cells[index])} could start decimals or group thousands. "
                    "Give --decimal . or --decimal , to say which is the decimal mark."
                )
        self._decimal = "."

    def _finite(
        self, block: list[Row], values: NDArray[np.float64], columns: list[Column]
    ) -> NDArray[np.bool_]:
        """The rows that have all their numbers. Only missing values can be skipped."""
        faulty = ~np.isfinite(values)
        for at, index in np.argwhere(faulty).tolist() if faulty.any() else ():
            (row, cells), column = block[at], columns[index]
            if column in self._omissions.faults:
                continue
            if is_missing_number(cell := cells[column.index]):
                self._omissions.missing(row, column)
            else:
                cause = self._not_a_number(row, column, cell, values[at, index])
                self._omissions.refuse(row, column, cause)
        whole: NDArray[np.bool_] = ~np.any(faulty, axis=1)
        return whole

    def _filled(self, block: list[Row], columns: Iterable[Column]) -> NDArray[np.bool_]:
        """The rows that have a value in each of these columns of text."""
        whole = np.ones(len(block), np.bool_)
        for column in columns:
            if absent := set(filter(is_missing, {cells[column.index] for _, cells in block})):
                for at, (row, cells) in enumerate(block):
                    if cells[column.index] in absent:
                        whole[at] = False
                        self._omissions.missing(row, column)
        return whole

    def _not_a_number(self, row: int, column: Column, cell: str, value: float) -> str:
        advice = f"Correct it, or leave out the row with --drop-rows {row}"
        if math.isinf(value):
            return f"{quote(cell)} is not a finite number. {advice}."
        if is_number(cell):
            return (
                f"{quote(cell)} is not a number with {quote(self._decimal)} as the decimal mark. "
                "Use one mark throughout, and give it as --decimal if this is the wrong one."
            )
        return (
            f"{quote(cell)} is not a number. {advice} or the column with "
            f"--drop {column.as_option}. "
            f"If the column holds the labels, give --label {column.as_option}."
        )


def _head(rows: Iterator[Row]) -> list[Row]:
    head, cells = [], 0
    for row in islice(rows, HEAD_ROWS):
        check_size(1, len(row[1]))
        head.append(row)
        cells += len(row[1])
        if cells > _HEAD_CELLS:
            break
    return head
