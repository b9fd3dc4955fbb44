"""The column of `--group`: whose each row is. It is read beside the features, and is none."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mark1.data import spellings
from mark1.data.columns import Choice, find_column
from mark1.data.samples import Samples, Table
from mark1_golden import InputError


def read_with_groups(
    table: Table, choice: Choice, group: str | int | None, *, match_case: bool
) -> tuple[Samples, NDArray[np.int64] | None]:
    """The samples, and each one's group number. The `choice` must have left that column out."""
    if group is None:
        return table.read(choice, need_labels=True), None
    column = find_column(table.columns, group)
    if column == choice.label:
        raise InputError(f"--group cannot be {column}, which holds the labels")
    with_column = replace(choice, categorical=(*choice.categorical, column))
    samples = table.read(with_column, need_labels=True)
    categories = dict(samples.categories)
    written = categories.pop(column)
    _, members = spellings.group(written, np.bincount(written.codes), match_case)
    numbers = np.empty(len(written.values), np.int64)
    for number, codes in enumerate(members):
        numbers[codes] = number
    return replace(samples, categories=categories), numbers[written.codes]
