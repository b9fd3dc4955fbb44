"""Labels that would mislead: a wrong guess at their column, or features that give them away."""

from dataclasses import replace

import numpy as np

from mark1.common.wording import listing
from mark1.data.columns import Choice, Column
from mark1.data.kinds import leaving_out
from mark1.data.labels import Classes
from mark1.data.samples import Samples
from mark1_golden import InputError

_ENOUGH_ROWS = 8
"""In fewer rows, columns of 0 and 1 may add up to 1 by chance."""


def check_guessed_label(choice: Choice, samples: Samples, classes: Classes) -> None:
    """Refuse a last column of numbers if the labels seem to be elsewhere, or nowhere."""
    first, label = choice.features[0], choice.label
    assert label is not None
    assert samples.labels is not None
    numbers = [name for name in classes.names if type(name) in (int, float)]
    if label.lists_values or label.sounds_like_label or len(numbers) < len(classes.names):
        return
    # Words first and numbers last is how a file with its labels first looks.
    if first in choice.categorical and len(numbers) > 2:
        raise InputError(
            f"the labels could be the words in {first} or the numbers in {label}. "
            f"Give --label {first.as_option} or --label {label.as_option}."
        )
    in_the_table = samples.labels.column == str(label)
    if in_the_table and _is_another_reading(choice, samples, sorted(map(float, numbers))):
        raise InputError(
            f"there seems to be no column of labels: the last, {label}, holds "
            f"{listing(classes.names, 4)}, like one more reading. Add the labels, or name their "
            "column with --label, even if it is this one."
        )


def _is_another_reading(choice: Choice, samples: Samples, values: list[float]) -> bool:
    """A quiet sensor gives so few different values that they could pass for classes."""
    assert choice.label is not None
    low, high, count = values[0], values[-1], len(values)
    numbers_classes = max(-low, high) <= 2 * count and all(map(float.is_integer, values))
    if not samples.numbers.size or (numbers_classes and count == 2):
        return False
    name, before = choice.label.stem.casefold(), choice.features[-1].stem.casefold()
    in_series = before in (name, name.replace("z", "y"))
    if in_series and not numbers_classes and 2 < count > (high - low) / 2:
        return True  # A run of neighbouring values, far from zero.
    if numbers_classes and not (in_series and samples.numbers.shape[1] > 1):
        return False
    slack = (high - low) / 4
    ends = np.array([samples.numbers.min(axis=0), samples.numbers.max(axis=0)], np.float64).T
    alike = (abs(ends - [low, high]) <= slack).all(axis=1)
    return bool(alike.mean() >= 3 / 4)


def without_copies_of_label(
    choice: Choice, samples: Samples, classes: Classes
) -> tuple[Choice, Samples]:
    """A file that is named for its class may also state the class in a column of each row."""
    suspects = {column: spellings.codes for column, spellings in samples.categories.items()}
    for column, values in zip(choice.numeric, samples.numbers.T, strict=True):
        if column.sounds_like_label or column == choice.features[-1] != choice.features[0]:
            suspects[column] = values
    firsts = [np.argmax(classes.labels == number) for number in range(len(classes.names))]
    reasons = {
        column: "repeats each file's label"
        for column, values in suspects.items()
        if len(set(values[firsts])) == len(firsts)
        and np.array_equal(values, values[firsts][classes.labels])
    }
    kept = leaving_out(choice, reasons)
    return kept, samples.narrowed(choice, kept)


def without_rest_of_label(
    choice: Choice, samples: Samples, classes: Classes, *, keep: bool
) -> tuple[Choice, Samples]:
    """Leave out the other columns of a one-hot label, or only name them."""
    rest = _rest_of_label(choice, samples, classes)
    if not rest or choice.label is None:
        return choice, samples
    listed = ", ".join(map(str, rest))
    alike = (rest[0].name or "")[:3] == (choice.label.name or "?")[:3]
    # One column alone may be the input of a NOT gate, unless its name ties it to the label.
    if keep or len(rest) == len(choice.features) or (len(rest) == 1 and not alike):
        note = f"{listed} may be the rest of a one-hot label, which would give the answers away"
        return replace(choice, notes=(*choice.notes, note)), samples
    note = (
        f"left out {listed}, the rest of a one-hot label, which would give the answers away. "
        "To learn all the classes, put their names in one column"
    )
    features = [column for column in choice.features if column not in rest]
    kept = replace(choice, features=features, notes=(*choice.notes, note))
    return kept, samples.narrowed(choice, kept)


def _rest_of_label(choice: Choice, samples: Samples, classes: Classes) -> list[Column]:
    """The columns beside the label that, with it, have a single 1 in every row."""
    ones = [str(name).casefold() in ("1", "1.0", "true") for name in classes.names]
    if choice.label is None or sorted(ones) != [False, True] or len(classes.labels) < _ENOUGH_ROWS:
        return []
    numeric = {column.index: (column, at) for at, column in enumerate(choice.numeric)}
    for directions in (-1, 1), (1, -1):
        rest, taken = [], classes.labels == ones.index(True)
        for direction in directions:
            index = choice.label.index + direction
            while index in numeric and not taken.all():
                column, at = numeric[index]
                values = samples.numbers[:, at]
                if not np.all((values == 0) | ((values == 1) & ~taken)):
                    break
                rest.append(column)
                taken |= values == 1
                index += direction
        if taken.all():
            return sorted(rest, key=lambda column: column.index)
    return []
