"""A column of categories becomes an input for each value, which is 1 in the rows that have it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.common.wording import counted, listing, quote
from mark1.data.cells import is_number
from mark1.data.columns import Choice
from mark1.data.labels import too_many_categories
from mark1.data.layout import Layout
from mark1.data.limits import MAX_CATEGORIES, check_size
from mark1.data.samples import Samples
from mark1.data.spellings import MAX_SPELLINGS, look_up, merge, remarks_on
from mark1_golden import InputError
from mark1_golden.limits import MAX_INPUTS


def categories_of(
    samples: Samples, choice: Choice, *, match_case: bool
) -> tuple[tuple[tuple[str, ...], ...] | None, list[str]]:
    """The training data's categories, as a `Layout` keeps them, and the notes on them."""
    found, notes = {}, []
    for column, spellings in samples.categories.items():
        if len(spellings.values) > MAX_SPELLINGS:
            raise too_many_categories(column)
        for code, value in enumerate(spellings.values):
            if not (column.declared or column.named_as_id) and is_number(str(value)):
                raise InputError(
                    f"{spellings.where(code)}: {quote(value)} is a number, but the column starts "
                    f"with text. Correct it, or leave it out with --drop {column.as_option}."
                )
        names, numbers = merge(spellings, match_case or column.lists_values)
        if len(names) > MAX_CATEGORIES:
            raise too_many_categories(column)
        found[column] = tuple(map(str, names))
        notes.append(f"{column} becomes an input for each of {listing(found[column])}")
        notes += remarks_on(spellings, names, numbers, "category")
    if (inputs := len(choice.numeric) + sum(map(len, found.values()))) > MAX_INPUTS:
        raise InputError(
            f"with an input for each category there are {inputs:,}, and a machine takes "
            f"{MAX_INPUTS:,}. Choose fewer features with --columns."
        )
    return tuple(found.get(column, ()) for column in choice.features) if found else None, notes


def inputs_of(
    samples: Samples, choice: Choice, layout: Layout
) -> tuple[NDArray[Any], tuple[str, ...]]:
    """The inputs, and notes on the categories that the model never saw, which set none."""
    if not choice.categorical or layout.categories is None:
        return samples.numbers, ()
    rows, width = len(samples.numbers), layout.inputs
    check_size(rows, width)
    inputs, numbers = np.zeros((rows, width)), iter(samples.numbers.T)
    start, notes = 0, []
    for column, values in zip(choice.features, layout.categories, strict=True):
        if not values:
            inputs[:, start] = next(numbers)
            start += 1
            continue
        spellings = samples.categories[column]
        found = look_up(spellings, values)
        places = np.array([-1 if place is None else place for place in found])[spellings.codes]
        known = np.flatnonzero(places >= 0)
        inputs[known, start + places[known]] = 1
        start += len(values)
        if unseen := [v for v, place in zip(spellings.values, found, strict=True) if place is None]:
            notes.append(
                f"{spellings.where(found.index(None))}: the model never saw {listing(unseen)}, "
                f"so all of this column's inputs are 0 in {counted(rows - len(known), 'row')}"
            )
    return inputs, tuple(notes)
