"""The ways in. Each opens a table, picks its columns, reads them and numbers the labels."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mark1.data.arrays import ArrayTable
from mark1.data.built_in import BUILT_IN, IMAGE_WIDTHS
from mark1.data.columns import Choice, choose, match
from mark1.data.dataset import Dataset, Scale
from mark1.data.labels import Label, classify, recognise
from mark1.data.layout import Layout
from mark1.data.npz import read_npz
from mark1.data.options import SETTLED_BY_A_LAYOUT, ReadOptions
from mark1.data.samples import Samples, Table
from mark1.data.table import TextTable
from mark1.data.text import open_text
from mark1.schema import from_keywords, idle
from mark1.wording import quote
from mark1_golden import InputError

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FOR_TEXT = ("delimiter", "encoding")


class _Source(NamedTuple):
    table: Table
    notes: tuple[str, ...] = ()
    scale: Scale = "standard"


def load(data: str | Path, **options: Any) -> Dataset:
    """Read training data by built-in name or from a file. The keywords are `ReadOptions`."""
    reading = from_keywords(ReadOptions, options)
    with _open(data, reading, "train") as source:
        dataset = _training_set(Path(data).name, source, reading)
    if _is_built_in(data) and reading.columns is None and reading.drop is None:
        return replace(dataset, image_width=IMAGE_WIDTHS.get(dataset.name))
    return dataset


def load_like(data: str | Path, layout: Layout, *, need_labels: bool, **options: Any) -> Dataset:
    """Read a test or prediction file. `layout` settles the columns and classes, not `options`.

    Labels that are not needed never cause an error: they are None unless the model knows them all.
    """
    reading = from_keywords(ReadOptions, options)
    with _open(data, reading, "test", layout.feature_names or ()) as (table, notes, scale):
        choice = match(table.columns, layout, reading.label)
        if need_labels and choice.label is None:
            name = f" called {quote(layout.label_name)}" if layout.label_name else ""
            raise InputError(f"there is no column of labels{name}, and testing needs one")
        samples = table.read(choice, need_labels=need_labels)
        labels = None
        if samples.labels is not None:
            try:
                labels = recognise(samples.labels, layout.classes, against_rest=layout.against_rest)
            except InputError:
                if need_labels:
                    raise
    notes += idle(reading, SETTLED_BY_A_LAYOUT, "the model settles the columns and classes")
    notes += (*samples.notes, *choice.notes)
    return Dataset(Path(data).name, samples.features, labels, scale, layout, notes)


def from_arrays(
    features: ArrayLike,
    labels: ArrayLike,
    *,
    columns: Sequence[str] | None = None,
    positive: Label | None = None,
) -> Dataset:
    """Wrap arrays, which are not copied if they can be used as they are. `columns` are names."""
    reading = ReadOptions(label=-1, positive=positive)
    names = _names_of(features) if columns is None else columns
    table = ArrayTable(features, [] if labels is None else labels, names, reading)
    return _training_set("arrays", _Source(table), reading)


def arrays_like(features: ArrayLike, labels: ArrayLike | None, layout: Layout) -> Dataset:
    """Arrays for a model that exists already, with its class numbers."""
    names = _names_of(features) if layout.feature_names else None
    table = ArrayTable(features, labels, names, ReadOptions())
    columns, label = table.columns, None
    if labels is not None:
        *columns, label = columns
    choice = Choice(match(columns, layout, None).features if names else columns, label)
    if len(choice.features) != (wanted := len(layout.feature_positions)):
        raise InputError(f"the model has {wanted} features, not {len(choice.features)}")
    samples, numbers = table.read(choice, need_labels=labels is not None), None
    if samples.labels is not None:
        numbers = recognise(samples.labels, layout.classes, against_rest=layout.against_rest)
    return Dataset("arrays", samples.features, numbers, "standard", layout)


def _names_of(features: ArrayLike) -> list[str] | None:
    """A data frame's, unless they only number its columns."""
    names = list(getattr(features, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def _is_built_in(data: str | Path) -> bool:
    return isinstance(data, str) and data in BUILT_IN


@contextmanager
def _open(
    data: str | Path, options: ReadOptions, part: str, expected: Collection[str] = ()
) -> Iterator[_Source]:
    """Every error from within gains the file's name."""
    if data == "":
        raise InputError("the name of the data is empty")
    path = Path(data)
    for_arrays = idle(options, (*_FOR_TEXT, "sheet", "header", "decimal"), "these are arrays")
    try:
        if _is_built_in(data):
            known = BUILT_IN[str(data)]()
            table = ArrayTable(known.features, known.labels, known.columns, options)
            yield _Source(table, for_arrays, known.default_scale)
        elif path.suffix.lower() == ".npz":
            yield _Source(read_npz(path, options, part), for_arrays)
        elif path.suffix.lower() in _WORKBOOKS:
            from mark1.data.workbook import read_workbook  # loads a compiled library

            sheet = TextTable(read_workbook(path, options.sheet), options, expected)
            yield _Source(sheet, idle(options, _FOR_TEXT, "this is a workbook"))
        else:
            with open_text(path, options) as grid:
                text = TextTable(grid, options, expected)
                yield _Source(text, idle(options, ["sheet"], "this is a text file"))
    except InputError as error:
        raise InputError(f"{data}: {error}") from None
    except FileNotFoundError:
        close = difflib.get_close_matches(str(data).lower(), BUILT_IN, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"Built in are {', '.join(BUILT_IN)}."
        raise InputError(f"{data}: there is no such file or built-in data set. {hint}") from None
    except OSError as error:
        raise InputError(f"{data}: cannot be read: {error.strerror or error}") from None


def _training_set(name: str, source: _Source, options: ReadOptions) -> Dataset:
    table, notes, scale = source
    choice = choose(table.columns, options)
    samples = table.read(choice, need_labels=True)
    assert choice.label is not None
    assert samples.labels is not None
    classes = classify(
        samples.labels,
        positive=options.positive,
        match_case=options.match_case,
        guessed=options.label is None,
    )
    position = {column.index: n for n, column in enumerate(table.columns, 1)}
    names = tuple(column.name for column in choice.features if column.name is not None) or None
    layout = Layout(
        width=len(table.columns),
        feature_positions=tuple(position[column.index] for column in choice.features),
        feature_names=names,
        label_position=position[choice.label.index],
        label_name=choice.label.name,
        classes=classes.names,
        against_rest=classes.against_rest,
    )
    notes += (*samples.notes, *choice.notes, *classes.notes, *_counters(samples, choice))
    return Dataset(name, samples.features, classes.labels, scale, layout, notes)


def _counters(samples: Samples, choice: Choice) -> list[str]:
    """In a file sorted by class, a column of row numbers gives the answers away."""
    first, column = samples.features[:100, 0], choice.features[0]
    if len(first) < 10 or first[0] not in (0, 1) or np.any(np.diff(first) != 1):
        return []
    return [f"{column} seems to number the rows; --drop leaves it out"]
