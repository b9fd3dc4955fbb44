"""Which columns are features and which is the label: as the user says, or as a model did."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress

from mark1.common.wording import counted, listing, quote
from mark1.data.cells import fold
from mark1.data.grid import Declared
from mark1.data.layout import Layout
from mark1.data.options import ReadOptions
from mark1_golden import InputError
from mark1_golden.limits import MAX_INPUTS

LABEL_NAMES = {"label", "labels", "class", "target"}
_LIKELY_LABEL_NAMES = LABEL_NAMES | {
    *("y", "classes", "category", "diagnosis", "species", "outcome", "result", "response"),
    *("output", "state", "status", "fault", "failure", "survived", "digit", "letter"),
}
_ID_WORDS = {"id", "uuid", "guid", "identifier"}


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    name: str | None
    declared: Declared | None = None
    """Its type, if the file declares one. Declared categories may be written as numbers."""

    @property
    def as_option(self) -> str:
        """How to name this column on the command line without quotes."""
        return self.name if self.name and self.name.isidentifier() else str(self.index + 1)

    @property
    def words(self) -> list[str]:
        """The words in its name. PatientID and patient_id both give patient and id."""
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name or "")
        return re.findall(r"[^\W_]+|#", spaced.casefold())

    @property
    def lists_values(self) -> bool:
        """The file declares each value that it may hold, so two spellings are two values."""
        return self.declared == "categories"

    @property
    def named_as_id(self) -> bool:
        words = self.words
        return not _ID_WORDS.isdisjoint(words[:1] + words[-1:])

    @property
    def stem(self) -> str:
        """What the names of a series, such as s1, s2 and s3, have in common."""
        return re.sub(r"\d+", "", self.name or "")

    @property
    def is_called_label(self) -> bool:
        """Its name leaves no doubt, as label or class does."""
        return fold(self.name or "") in LABEL_NAMES

    @property
    def sounds_like_label(self) -> bool:
        """Its name makes it a likely label, as diagnosis does."""
        words = self.words
        return bool(words) and (" ".join(words) in _LIKELY_LABEL_NAMES or words[-1] in LABEL_NAMES)

    def __str__(self) -> str:
        return f"column {self.index + 1}" + (f" ({quote(self.name)})" if self.name else "")


@dataclass(frozen=True)
class Choice:
    features: list[Column]
    label: Column | None
    notes: tuple[str, ...] = ()
    categorical: tuple[Column, ...] = ()
    """The features that hold categories."""

    @property
    def numeric(self) -> list[Column]:
        categorical = set(self.categorical)
        return [column for column in self.features if column not in categorical]


def choose(columns: list[Column], options: ReadOptions, file_labels: Column | None) -> Choice:
    """The columns to train on. In a folder, `file_labels` serves if no column is the label."""
    finder = _Finder(columns)
    dropped = set() if options.drop is None else set(finder.many(options.drop))
    kept = [column for column in columns if column not in dropped]
    if file_labels and options.label is None:
        plain = [column for column in kept if column.is_called_label]
        label = plain[-1] if plain else file_labels
        kept = [*(column for column in kept if column != label), label]
    if len(kept) < 2:
        raise InputError(
            f"training needs a feature and a label, but there is {counted(len(kept), 'column')}. "
            + ("Drop fewer." if dropped else "If that is wrong, give the --delimiter.")
        )
    label = kept[-1] if options.label is None else finder.one(options.label)
    picked = kept if options.columns is None else finder.many(options.columns)
    features = [c for c in dict.fromkeys(picked) if c != label and c not in dropped]
    if not 1 <= len(features) <= MAX_INPUTS:
        raise InputError(
            f"there are {len(features):,} features beside the label, and a machine takes 1 to "
            f"{MAX_INPUTS:,}. Choose them with --columns."
        )
    _require_distinct_names([*features, label])

    notes = []
    if options.label is None and label != file_labels and not label.is_called_label:
        took = f"took the last column, {label}, for the label"
        if likelier := _likelier_label(features, label):
            notes.append(
                f"{took}; if {likelier} holds the labels, give --label {likelier.as_option}"
            )
        elif options.columns is not None and label in picked:
            notes.append(f"{took}; --label names another")
    return Choice(features, label, tuple(notes))


def find_column(columns: list[Column], given: str | int) -> Column:
    return _Finder(columns).one(given)


def _likelier_label(features: list[Column], label: Column) -> Column | None:
    if plain := [column for column in features if column.is_called_label]:
        return plain[0]
    if label.sounds_like_label:
        return None
    has_x = any(column.words == ["x"] for column in features)  # then y is a coordinate
    named = [c for c in features if c.sounds_like_label and not (has_x and c.words == ["y"])]
    # In kind, s1, s2, s3 the last column only continues a series.
    series = label.stem
    others = [column for column in features if column.stem != series]
    odd = others if len(others) == 1 and len(features) > 2 else []
    return next(iter(named + odd), None)


def match(columns: list[Column], layout: Layout, label: str | int | None) -> Choice:
    """The columns that a model was trained on. Give `label` if that column has another name."""
    choice = _match(columns, layout, label)
    choice = replace(choice, categorical=categorical(choice.features, layout))
    with suppress(InputError):
        if label is None or _Finder(columns).one(label) == choice.label:
            return choice
    taken = f"the model's label is {choice.label}" if choice.label else "it names no spare column"
    return replace(choice, notes=(*choice.notes, f"--label has no effect on the result: {taken}"))


def categorical(features: list[Column], layout: Layout) -> tuple[Column, ...]:
    return tuple(compress(features, layout.categories or ()))


def _match(columns: list[Column], layout: Layout, label: str | int | None) -> Choice:
    if layout.feature_names is None or not columns or columns[0].name is None:
        return _match_positions(columns, layout)
    finder = _Finder(columns)
    if absent := [name for name in layout.feature_names if not finder.named(name)]:
        raise InputError(
            f"the model needs {listing(absent)}, but the columns are {finder.names()}. "
            "Rename them, or remove the header to match by position."
        )

    def find(name: str, position: int) -> Column:
        found = finder.named(name)
        if len(columns) == layout.width and columns[position - 1] in found:
            return columns[position - 1]
        _require_distinct_names(found)
        return found[0]

    features = list(map(find, layout.feature_names, layout.feature_positions))
    used = set(features)
    spare = [column for column in columns if column not in used]
    if layout.label_name and set(finder.named(layout.label_name)) - used:
        return Choice(features, find(layout.label_name, layout.label_position))
    with suppress(InputError):  # a prediction file need not have that column
        if label is not None and finder.one(label) in spare:
            return Choice(features, finder.one(label))
    if spare and spare[-1].name is None:  # an array of labels
        return Choice(features, spare[-1])
    if len(spare) == 1 and len(columns) == layout.width:
        return Choice(features, spare[0], (f"took {spare[0]} for the label",))
    return Choice(features, None)


def _match_positions(columns: list[Column], layout: Layout) -> Choice:
    every = range(1, layout.width + 1)
    shapes = {
        "the features alone": sorted(layout.feature_positions),
        "the training columns without the label": [p for p in every if p != layout.label_position],
        "the training columns": list(every),
    }
    for shape, positions in shapes.items():
        if len(positions) == len(columns):
            at = dict(zip(positions, columns, strict=True))
            features = [at[position] for position in layout.feature_positions]
            note = f"with no names to match, took the columns for {shape}, in order"
            doubt = layout.feature_names or len(features) < len(columns) < layout.width
            return Choice(features, at.get(layout.label_position), (note,) if doubt else ())
    raise InputError(
        f"the file has {counted(len(columns), 'column')}, but the model was trained on "
        f"{layout.width}, the label included, and there are no names to match"
    )


def _require_distinct_names(columns: list[Column]) -> None:
    for name, count in Counter(column.name for column in columns).most_common(1):
        if name is not None and count > 1:
            positions = sorted(column.index + 1 for column in columns if column.name == name)
            raise InputError(
                f"columns {listing(positions)} share the name {quote(name)}. "
                f"Rename them, or leave one out with --drop {positions[-1]}."
            )


class _Finder:
    """Looks up columns as users give them. A name wins over a position that is spelled alike."""

    def __init__(self, columns: list[Column]) -> None:
        self._columns = columns
        self._by_position = {column.index + 1: column for column in columns}
        self._by_name = defaultdict[str, list[Column]](list)
        for column in columns:
            if column.name is not None:
                self._by_name[fold(column.name)].append(column)

    def names(self) -> str:
        return listing([column.name for column in self._columns if column.name], most=20)

    def named(self, name: str) -> list[Column]:
        alike = self._by_name.get(fold(name), [])
        return [column for column in alike if column.name == name.strip()] or alike

    def one(self, given: str | int) -> Column:
        if isinstance(given, str) and (found := self.named(given)):
            _require_distinct_names(found)
            return found[0]
        if re.fullmatch(r"[+-]?\d{1,9}", str(given).strip()):
            position = int(given)
            if position in self._by_position:
                return self._by_position[position]
            if -len(self._columns) <= position < 0:
                return self._columns[position]
        known = f"The columns are {self.names()}" if self._by_name else "The columns have no names"
        raise InputError(
            f"there is no column {quote(given)}. {known}, and their positions run from "
            f"{min(self._by_position, default=0)} to {max(self._by_position, default=0)}."
        )

    def many(self, given: str | int | Sequence[str | int]) -> list[Column]:
        return list(self._expand([given] if isinstance(given, str | int) else given))

    def _expand(self, items: Sequence[str | int]) -> Iterator[Column]:
        for item in items:
            if not isinstance(item, str) or self.named(item):
                yield self.one(item)
            elif "," in item:
                yield from self._expand([part for part in item.split(",") if part.strip()])
            elif span := re.fullmatch(r"\s*(\d{1,9})-(\d{1,9})\s*", item):
                first, last = sorted(self.one(int(end)).index for end in span.groups())
                yield from (column for column in self._columns if first <= column.index <= last)
            else:
                yield self.one(item)
