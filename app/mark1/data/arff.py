"""Weka's ARFF. Cells become text, so that one reader judges them and a CSV file's alike."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TextIO

import arff

from mark1.data.files import lines_of
from mark1.data.grid import Declared, Grid, Row
from mark1.data.limits import check_size
from mark1_golden import InputError

# The library refuses dates and cuts the fraction off an "integer". As strings, both stay whole.
_TYPE = re.compile(
    r"""(?i)^\s*@attribute\s+('[^']*'|"[^"]*"|\S+)\s+(integer|real|numeric|date)\b.*"""
)
_QUOTED_OR_COMMA = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<! ) *(,) *""")
_CAUSES = {
    arff.BadDataFormat: "the row does not have one value for each attribute",
    arff.BadNominalValue: "a value is not among those that its @attribute line lists",
    arff.BadAttributeName: "two attributes have this name",
    arff.BadAttributeType: "an attribute must be numeric, nominal, a string or a date",
}


class ArffFile:
    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._line = 0
        self._declared: dict[int, Declared] = {}

    def grid(self) -> Grid:
        with self._naming_the_line():
            content = arff.load(self._lines(), return_type=arff.DENSE_GEN)
        names = [name for name, _ in content["attributes"]]
        for index, (_, kind) in enumerate(content["attributes"]):
            if type(kind) is list:
                self._declared[index] = "categories"
        rows = chain([(self._line, names)], self._rows(content["data"]))
        return Grid(rows, point="certain", declared=self._declared)

    def _lines(self) -> Iterator[str]:
        attributes = 0
        for line in map(str.strip, lines_of(self._text)):
            self._line += 1
            if line[:10].lower() == "@attribute":
                if typed := _TYPE.match(line):
                    line = f"@attribute {typed[1]} string"
                    if typed[2].lower() != "date":
                        self._declared[attributes] = "numbers"
                attributes += 1
                check_size(1, attributes)
            line = line.replace("\t", " ")
            # The library refuses a space before a comma, and keeps one after it in the value.
            yield _QUOTED_OR_COMMA.sub(r"\1\2", line) if " " in line else line

    def _rows(self, data: Iterator[list[object]]) -> Iterator[Row]:
        with self._naming_the_line():
            for values in data:
                yield self._line, ["?" if value is None else str(value) for value in values]

    @contextmanager
    def _naming_the_line(self) -> Iterator[None]:
        try:
            yield
        except (UnicodeError, InputError):
            raise
        except (arff.ArffException, ValueError, IndexError, csv.Error) as error:
            cause = _CAUSES.get(type(error), "this is not valid ARFF")
            raise InputError(f"line {self._line}: {cause}") from None
