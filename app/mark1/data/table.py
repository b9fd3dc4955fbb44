"""Rows of text to samples, a block at a time, so that only the numbers stay in memory."""

import math
from array import array
from collections.abc import Collection, Iterator
from itertools import chain, compress, islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from mark1.data.cells import decimal_marks, is_missing, is_missing_number, is_number, numbers
from mark1.data.columns import Choice, Column
from mark1.data.grid import Grid, Row
from mark1.data.heading import read_heading
from mark1.data.labels import MAX_SPELLINGS, Spellings, too_many_labels
from mark1.data.limits import check_size
from mark1.data.omissions import Omissions
from mark1.data.options import ReadOptions
from mark1.data.samples import Samples
from mark1.wording import counted, quote
from mark1_golden import InputError

_HEAD_ROWS = 200
_HEAD_CELLS = 200_000
_BLOCK_CELLS = 16_384


class TextTable:
    def __init__(self, grid: Grid, options: ReadOptions, expected: Collection[str]) -> None:
        self._decimal: str | None = options.decimal
        self._prefers_point = grid.prefers_point
        self._omissions = omissions = Omissions(options)
        rows = grid.rows
        if omissions.spans:
            rows = (row for row in rows if not omissions.drop(row[0]))
        head = _head(rows)
        if not head:
            raise omissions.nothing_left() if omissions.notes() else InputError("the file is empty")
        self._heading = read_heading(head, options.header, expected)
        self._rows = chain(head[self._heading.rows :], rows)
        self.columns = self._heading.columns

    def read(self, choice: Choice, *, need_labels: bool) -> Samples:
        features, codes, row_numbers = array("d"), array("q"), array("q")  # these grow in place
        spellings: dict[str, int] = {}
        label = choice.label
        for block in self._blocks():
            values = self._features(block, choice.features)
            whole = self._whole_rows(block, values, choice.features, label if need_labels else None)
            block = list(compress(block, whole))
            features.frombytes(values[whole].tobytes())
            row_numbers.extend(row for row, _ in block)
            if label:
                cells = (cells[label.index] for _, cells in block)
                codes.extend(spellings.setdefault(cell, len(spellings)) for cell in cells)
                if len(spellings) > MAX_SPELLINGS:
                    if need_labels:
                        raise too_many_labels(label)
                    label = None
        if not row_numbers:
            raise self._omissions.nothing_left()
        labels = Spellings(list(spellings), np.asarray(codes), row_numbers, str(label))
        return Samples(
            np.frombuffer(features).reshape(len(row_numbers), -1),
            labels if label else None,
            self._heading.notes + self._omissions.notes(),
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

    def _features(self, block: list[Row], columns: list[Column]) -> NDArray[np.float64]:
        """NaN stands for every cell that is not a number."""
        picked = map(itemgetter(*(column.index for column in columns)), map(itemgetter(1), block))
        cells = list(chain.from_iterable(picked) if len(columns) > 1 else picked)
        if self._decimal is None:
            self._decimal, ambiguous = decimal_marks(cells)
            for index in ambiguous if self._decimal is None else ():
                if "," in cells[index] or not self._prefers_point:
                    row, column = divmod(index, len(columns))
                    raise InputError(
                        f"row {block[row][0]}, {columns[column]}: the mark in "
                        f"{quote(cells[index])} could start decimals or group thousands. "
                        "Give --decimal . or --decimal , to say which is the decimal mark."
                    )
                self._decimal = "."
        return numbers(cells, self._decimal or ".").reshape(len(block), -1)

    def _whole_rows(
        self,
        block: list[Row],
        values: NDArray[np.float64],
        columns: list[Column],
        label: Column | None,
    ) -> NDArray[np.bool_]:
        """Which rows to keep. Only a missing value can be forgiven."""
        faults = ~np.isfinite(values)
        whole: NDArray[np.bool_] = ~np.any(faults, axis=1)
        if label:
            labels = [cells[label.index] for _, cells in block]
            if absent := set(filter(is_missing, set(labels))):
                whole &= [cell not in absent for cell in labels]
        for at in np.flatnonzero(~whole):
            row, cells = block[at]
            faulty = list(compress(columns, faults[at]))
            for column, value in zip(faulty, values[at, faults[at]], strict=True):
                if not is_missing_number(cells[column.index]):
                    raise self._not_a_number(row, column, cells[column.index], value)
            self._omissions.missing(row, faulty[0] if faulty else label)
        return whole

    def _not_a_number(self, row: int, column: Column, cell: str, value: float) -> InputError:
        where = f"row {row}, {column}: {quote(cell)}"
        advice = f"Correct it, or leave out the row with --drop-rows {row}"
        if math.isinf(value):
            return InputError(f"{where} is not a finite number. {advice}.")
        if is_number(cell):
            return InputError(
                f"{where} is not a number with {quote(self._decimal)} as the decimal mark. "
                "Use one mark throughout, and give it as --decimal if this is the wrong one."
            )
        given = column.name if column.name and column.name.isidentifier() else column.index + 1
        return InputError(
            f"{where} is not a number. {advice} or the column with --drop {given}. "
            f"If the column holds the labels, give --label {given}."
        )


def _head(rows: Iterator[Row]) -> list[Row]:
    head, cells = [], 0
    for row in islice(rows, _HEAD_ROWS):
        check_size(1, len(row[1]))
        head.append(row)
        cells += len(row[1])
        if cells > _HEAD_CELLS:
            break
    return head
