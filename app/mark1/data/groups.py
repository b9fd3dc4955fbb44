"""The column of `--group`, which says whose each row is. It is read, but it is not a feature."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mark1.data.columns import Choice, find_column
from mark1.data.options import ReadOptions
from mark1.data.samples import Samples, Table
from mark1.data.spellings import merge
from mark1_golden import InputError


def read_with_groups(
    table: Table, choice: Choice, group: str | int | None, options: ReadOptions
) -> tuple[Samples, NDArray[np.int64] | None]:
    """The samples, and each one's group number. The `choice` must have left that column out."""
    if group is None:
        return table.read(choice, need_labels=True), None
    column = find_column(table.columns, group)
    if column == choice.label or (options.label is None and column.is_called_label):
        raise InputError(f"--group cannot be {column}, which holds the labels")
    with_column = replace(choice, categorical=(*choice.categorical, column))
    samples = table.read(with_column, need_labels=True)
    categories = dict(samples.categories)
    written = categories.pop(column)
    _, numbers = merge(written, options.match_case)
    return replace(samples, categories=categories), numbers[written.codes]
