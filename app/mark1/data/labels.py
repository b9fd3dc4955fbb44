"""From a column's spellings to numbered classes or categories."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mark1.common.wording import listing, quote
from mark1.data.cells import is_missing, is_time
from mark1.data.layout import Layout
from mark1.data.limits import MAX_CATEGORIES
from mark1.data.spellings import Label, Spellings, find, look_up, merge, name_among, remarks_on
from mark1_golden import InputError
from mark1_golden.limits import MAX_CLASSES

UNLABELLED = -1
"""The class number of a row with no label, where that is allowed."""

NEW_LABELS = (
    "A hinge model can learn a new label from the data of adapt or train, but not from --test."
)
_ANOTHER_COLUMN = "If the labels are in another column, name it with --label."


@dataclass(frozen=True)
class Classes:
    names: tuple[Label, ...]
    labels: NDArray[np.int64]
    rest: tuple[Label, ...]
    """The labels that the first class stands for, if --positive has merged several."""
    notes: list[str]


def number_classes(
    spellings: Spellings, *, positive: Label | None, match_case: bool, guessed: bool
) -> Classes:
    """Sort the labels into classes. A column that was only `guessed` must look like labels."""
    names, class_of = merge(spellings, match_case)
    if len(names) == 1:
        raise InputError(
            f"there is only one class: every row has {quote(names[0])} in {spellings.column}. "
            f"Training needs two. {_ANOTHER_COLUMN}"
        )
    if guessed and _are_measurements(names, len(spellings.codes)):
        raise InputError(
            f"the last column, {spellings.column}, does not look like labels: it holds "
            f"{listing(names, 4)}. Name the column of labels with --label, even if it is this one."
        )
    notes = [] if spellings.typed else remarks_on(spellings, names, class_of, "label")
    if guessed and len(names) > 10 and _are_scattered(names):
        notes.append(
            f"the last column, {spellings.column}, gives {len(names)} classes from {names[0]} to "
            f"{names[-1]}, which look like measurements. {_ANOTHER_COLUMN}"
        )

    rest: tuple[Label, ...] = ()
    if positive is not None:
        index = find(positive, names)
        if index is None:
            raise InputError(
                f"--positive {quote(positive)} is none of the labels: {listing(names)}"
            )
        name, class_of = names.pop(index), (class_of == index).astype(np.int64)
        rest = tuple(names) if len(names) > 1 else ()
        names = [f"not {name}" if rest else names[0], name]
    if len(names) > MAX_CLASSES:
        raise too_many_labels(spellings.column)
    return Classes(tuple(names), class_of[spellings.codes], rest, notes)


def with_new_labels(spellings: Spellings, layout: Layout) -> tuple[Layout, list[str]]:
    """Each label that the model does not know takes its next spare class, while there is one."""
    known = look_up(spellings, layout.classes)
    new = [code for code, place in enumerate(known) if place is None]
    classes, spare, notes = list(layout.classes), list(layout.spare), []
    for code in sorted(new if spare else [], key=lambda code: np.argmax(spellings.codes == code)):
        value = spellings.values[code]
        if spare and not is_missing(str(value)) and find(value, classes) is None:
            number = spare.pop(0)
            classes[number] = name_among(value, layout.classes)
            notes.append(
                f"{spellings.where(code)}: the label {quote(value)} is new, "
                f"and takes the spare class {number}"
            )
    return replace(layout, classes=tuple(classes), spare=tuple(spare)), notes


def recognise(spellings: Spellings, layout: Layout, *, gaps: bool = False) -> NDArray[np.int64]:
    """The labels of a test file, as indices into a model's classes."""
    classes = layout.classes
    found = [
        UNLABELLED if gaps and place is None and is_missing(str(value)) else place
        for place, value in zip(
            look_up(spellings, (*classes, *layout.rest)), spellings.values, strict=True
        )
    ]
    # An older model does not list the rest. A file that has its positive label is taken to spell
    # the labels as the training data did.
    unlisted = layout.against_rest and not layout.rest
    if None in found and not (unlisted and 1 in found):
        code = found.index(None)
        raise InputError(
            f"{spellings.where(code)}: the model has no class {quote(spellings.values[code])}. "
            + _known_labels(layout, unknown=found.count(None))
        )
    numbers = [0 if place is None or place >= len(classes) else place for place in found]
    return np.array(numbers, dtype=np.int64)[spellings.codes]


def _known_labels(layout: Layout, unknown: int) -> str:
    if not layout.against_rest:
        return (
            f"Its classes are {listing(layout.classes)}. {NEW_LABELS} Each takes a spare class, so "
            f"give --classes {len(layout.classes) + unknown} or more."
        )
    negative, positive = map(quote, layout.classes)
    known = f"It learned {positive} against {listing(layout.rest)}."
    if not layout.rest:
        known = f"It learned {positive}, which no row has, against labels that it does not list."
    return f"{known} Write each label as {positive} or {negative}, or train the model again."


def too_many_labels(column: object) -> InputError:
    return InputError(
        f"{column} has more than {MAX_CLASSES} different values, the limit on classes. "
        + _ANOTHER_COLUMN
    )


def too_many_categories(column: object) -> InputError:
    return InputError(
        f"{column} has more than {MAX_CATEGORIES} different values, the limit on categories. "
        "Leave it out with --drop."
    )


def _are_measurements(names: list[Label], samples: int) -> bool:
    fractions = any(isinstance(name, float) and not name.is_integer() for name in names)
    if (fractions and len(names) > 2) or len(names) > max(10, samples / 2):
        return True
    seldom_repeat = len(names) > max(3, samples / 2)
    return seldom_repeat and (_are_scattered(names) or all(is_time(str(name)) for name in names))


def _are_scattered(names: list[Label]) -> bool:
    """Numbers that are not a numbering of classes, which starts near 0 and has few gaps."""
    return all(type(n) in (int, float) for n in names) and any(
        abs(float(name)) > 2 * len(names) for name in names
    )
