"""The loaders. Each opens a table, picks its columns, reads them and numbers the labels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from mark1.common.schema import from_keywords, ignored_fields
from mark1.common.wording import counted, quote
from mark1.data.arrays import ArrayTable
from mark1.data.categories import categories_of, inputs_of
from mark1.data.cells import is_number
from mark1.data.columns import Choice, Column, categorical, choose, match
from mark1.data.dataset import Dataset
from mark1.data.groups import read_with_groups
from mark1.data.kinds import select_features
from mark1.data.labels import number_classes, recognise, with_new_labels
from mark1.data.layout import Layout
from mark1.data.leaks import check_guessed_label, without_copies_of_label, without_rest_of_label
from mark1.data.opening import open_data
from mark1.data.options import SETTLED_BY_A_LAYOUT, ReadOptions
from mark1.data.other_form import in_other_form
from mark1.data.provenance import periods_of, without_provenance
from mark1.data.samples import Samples, Source, Table
from mark1_golden import InputError


def load(data: str | Path, *, group: str | int | None = None, **options: Any) -> Dataset:
    """Read training data by built-in name or from a file. The keywords are `ReadOptions`."""
    reading = from_keywords(ReadOptions, options)
    with open_data(data, reading) as source:
        asked = reading.columns is not None
        dataset = _training_set(Path(data).name, source, reading, group, asked=asked)
    if reading.columns is None and reading.drop is None:
        return replace(dataset, image_width=source.image_width)
    return dataset


def load_like(
    data: str | Path, layout: Layout, *, need_labels: bool, gaps: bool = False, **options: Any
) -> Dataset:
    """Read a test or prediction file. `layout` settles the columns and classes, not `options`.

    Labels that are not needed never cause an error: they are None unless the model knows them all.
    With `gaps`, a row whose label is empty or missing is kept, as `UNLABELLED`.
    """
    reading = from_keywords(ReadOptions, options)
    with open_data(data, reading, layout) as source:
        table = source.table
        choice = in_other_form(table, layout, need_labels=need_labels)
        choice = choice or match(table.columns, layout, reading.label)
        if source.sampling and choice.label:
            has, wanted = counted(len(table.columns), "channel"), layout.width - 1
            raise InputError(f"it has {has}, but the model was trained on {wanted}")
        choice = replace(choice, label=choice.label or source.file_labels)
        if need_labels and choice.label is None:
            name = f" called {quote(layout.label_name)}" if layout.label_name else ""
            message = f"there is no column of labels{name}, and one is needed"
            if gaps and table.columns[0].name is None:
                message += ". If it is empty in the first rows, add a row of column names."
            raise InputError(message)
        rows = _matching_set(Path(data).name, source, choice, layout, need_labels, gaps)
    reason = "the model settles the columns and classes"
    return replace(rows, notes=rows.notes + ignored_fields(reading, SETTLED_BY_A_LAYOUT, reason))


def _with_time(choice: Choice, table: Table, layout: Layout) -> Choice:
    """A signal's column of times is no feature, but in numbers it shows the sample rate."""
    name = layout.framing and layout.framing.period and layout.framing.period.column
    unread = [c for c in table.columns if name and c.name == name and c not in choice.features]
    numeric = [column for column in unread if any(map(is_number, table.head(column)))]
    return replace(choice, features=[*choice.features, *numeric])


def _with_periods(name: str, choice: Choice, samples: Samples) -> Samples:
    """A folder has one for each of its files already."""
    if samples.periods is not None:
        return samples
    return replace(samples, periods=periods_of(name, choice, samples))


def from_arrays(
    features: ArrayLike,
    labels: ArrayLike,
    *,
    columns: Sequence[str] | None = None,
    group: str | int | None = None,
    **options: Any,
) -> Dataset:
    """Wrap arrays, which are not copied if they can be used as they are. `columns` are names."""
    reading = ReadOptions(label=-1, **options)
    names = _names_of(features) if columns is None else columns
    table = ArrayTable(features, [] if labels is None else labels, names, reading)
    return _training_set("arrays", Source(table), reading, group, asked=False, keep_numbers=True)


def arrays_like(
    features: ArrayLike,
    labels: ArrayLike | None,
    layout: Layout,
    *,
    gaps: bool = False,
    **options: Any,
) -> Dataset:
    """Like `load_like`, for arrays."""
    names = _names_of(features) if layout.feature_names else None
    table = ArrayTable(features, labels, names, ReadOptions(**options))
    columns, label = table.columns, None
    if labels is not None:
        *columns, label = columns
    # A Dataset's features are inputs already, with each category in a column of its own.
    one_hot = layout.categories and not table.has_text and len(columns) == layout.inputs
    if one_hot and (names is None or tuple(names) == layout.input_names):
        choice = Choice(columns, label)
    elif other := in_other_form(table, layout, need_labels=False):
        choice = other
    else:
        columns = _features_among(columns, layout, by_name=names is not None, text=table.has_text)
        choice = Choice(columns, label, categorical=categorical(columns, layout))
    return _matching_set("arrays", Source(table), choice, layout, labels is not None, gaps)


def _matching_set(
    name: str, source: Source, choice: Choice, layout: Layout, need_labels: bool, gaps: bool
) -> Dataset:
    """Read the chosen columns as a model's inputs, and the labels as its class numbers."""
    timed = _with_time(choice, source.table, layout)
    samples, labels = source.table.read(timed, need_labels=need_labels, gaps=gaps), None
    if layout.framing:
        samples = _with_periods(name, timed, samples).narrowed(timed, choice)
    inputs, unseen = inputs_of(samples, choice, layout)
    notes = (*source.notes, *samples.notes, *choice.notes, *unseen)
    if samples.labels and need_labels:
        layout, new = with_new_labels(samples.labels, layout)
        labels, notes = recognise(samples.labels, layout, gaps=gaps), (*notes, *new)
    elif samples.labels:
        with suppress(InputError):
            labels = recognise(samples.labels, layout, gaps=gaps)
    return Dataset(name, inputs, labels, source.scale, layout, notes, **samples.origin)


def _features_among(
    columns: list[Column], layout: Layout, *, by_name: bool, text: bool
) -> list[Column]:
    if by_name or (text and len(columns) == layout.width - 1):  # training may leave text out
        return match(columns, layout, None).features
    if len(columns) != (wanted := len(layout.feature_positions)):
        raise InputError(f"the model has {wanted} features, not {len(columns)}")
    return columns


def _names_of(features: ArrayLike) -> list[str] | None:
    """A data frame's column names, unless they are only numbers."""
    names = list(getattr(features, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def _training_set(
    name: str,
    source: Source,
    options: ReadOptions,
    group: str | int | None,
    *,
    asked: bool,
    keep_numbers: bool = False,
) -> Dataset:
    """Columns that were `asked` for are never left out. With `keep_numbers`, nor are numbers."""
    table, notes = source.table, source.notes
    choice = choose(table.columns, options, source.file_labels)
    choice = select_features(table, choice, keep_text=asked, keep_numbers=keep_numbers or asked)
    by_file = choice.label == source.file_labels
    guessed = options.label is None and not by_file
    samples, groups = read_with_groups(table, choice, group, options)
    samples = _with_periods(name, choice, samples)
    assert samples.labels is not None
    assert choice.label is not None
    classes = number_classes(
        samples.labels,
        positive=options.positive,
        match_case=options.match_case or choice.label.lists_values,
        guessed=guessed,
    )
    if guessed:
        check_guessed_label(choice, samples, classes)
    if by_file and not asked:
        choice, samples = without_copies_of_label(choice, samples, classes)
    choice, samples = without_provenance(
        choice, samples, table.columns, asked=asked, keep_numbers=keep_numbers
    )
    choice, samples = without_rest_of_label(choice, samples, classes, keep=keep_numbers or asked)
    categories, remarks = categories_of(samples, choice, match_case=options.match_case)
    assert choice.label is not None
    position = {column.index: n for n, column in enumerate(table.columns, 1)}
    position.setdefault(choice.label.index, len(position) + 1)
    names = tuple(column.name for column in choice.features if column.name is not None) or None
    layout = Layout(
        width=len(position),
        feature_positions=tuple(position[column.index] for column in choice.features),
        feature_names=names,
        label_position=position[choice.label.index],
        label_name=choice.label.name,
        classes=classes.names,
        against_rest=bool(classes.rest),
        rest=classes.rest,
        categories=categories,
        sampling=source.sampling,
    )
    inputs, _ = inputs_of(samples, choice, layout)
    notes += (*samples.notes, *choice.notes, *classes.notes, *remarks)
    data = Dataset(name, inputs, classes.labels, source.scale, layout, notes)
    return replace(data, groups=groups, **samples.origin)
