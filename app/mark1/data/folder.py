"""Several files as one table, each labelled by its subfolder or else by its own name."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mark1.common.wording import counted, listing, quote
from mark1.data.cells import fold
from mark1.data.columns import Choice, Column
from mark1.data.files import ending
from mark1.data.layout import Period
from mark1.data.limits import check_size
from mark1.data.provenance import periods_of
from mark1.data.samples import Samples, Source
from mark1.data.spellings import Label, Spellings
from mark1_golden import InputError

_DATA_ENDINGS = {
    *(".wav", ".csv", ".tsv", ".txt", ".dat", ".data", ".log", ".arff"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".npy", ".npz", ".mat"),
}
_ABOUT_THE_DATA = {"readme", "license", "licence", "notes"}
_HIDDEN = (".", "~$", "__MACOSX")

Opener = Callable[[Path, Source | None], AbstractContextManager[Source]]
"""Opens a file, given the first one of its folder. Errors from within gain the file's name."""


def files_in(folder: Path) -> tuple[list[Path], tuple[str, ...]]:
    """The data files in the order of their names, relative to the folder; and a note on others."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(_HIDDEN)]
    found = [path for entry in entries for path in (entry, *entry.rglob("*")) if path.is_file()]
    files, others = [], []
    for path in sorted(path.relative_to(folder) for path in found):
        if any(part.startswith(_HIDDEN) for part in path.parts):
            continue
        if ending(path) in _DATA_ENDINGS and path.stem.lower() not in _ABOUT_THE_DATA:
            files.append(path)
        else:
            others.append(path.as_posix())
    if not files:
        only = f", only {listing(others, 3)}" if others else ""
        raise InputError(f"this folder holds no tables or WAV files{only}")
    tables = [path.as_posix() for path in files if ending(path) != ".wav"]
    if 0 < len(tables) < len(files):
        raise InputError(
            f"this folder holds both WAV files and tables, such as {quote(tables[0])}. "
            "Keep one kind in it."
        )
    note = f"read no data from {listing(others, 3)}"
    return files, (note,) if others else ()


def label_of(file: Path) -> str:
    return file.parts[0] if len(file.parts) > 1 else file.name.partition(".")[0]


@dataclass(frozen=True, kw_only=True)
class _FromFiles(Spellings):
    places: Sequence[str]
    """Where each value first occurs."""

    def where(self, code: int) -> str:
        return self.places[code]


class FolderTable:
    """It has the first file's columns. `names` is one more, which holds each file's label."""

    def __init__(self, files: Sequence[Path], open_file: Opener) -> None:
        self._files, self._open = files, open_file
        with open_file(files[0], None) as self.first:
            self.columns = self.first.table.columns
        self.names = Column(max((column.index for column in self.columns), default=0) + 1, None)

    def head(self, column: Column) -> Iterator[str]:
        return self.first.table.head(column)

    def read(self, choice: Choice, *, need_labels: bool, gaps: bool = False) -> Samples:
        parts, rows, files_by_note = [], 0, defaultdict[str, list[str]](list)
        periods, breaks = dict[str, Period](), list[int]()
        label = None if choice.label == self.names else choice.label
        for file in self._files:
            with self._open(file, self.first) as source:
                own = self._counterparts(source.table.columns, choice)
                features = [own[column] for column in choice.features]
                words = tuple(own[column] for column in choice.categorical)
                part = source.table.read(
                    Choice(features, label and own[label], categorical=words),
                    need_labels=need_labels,
                    gaps=gaps,
                )
            parts.append(part)
            periods |= periods_of(file.as_posix(), choice, part)
            breaks += [rows + place for place in part.breaks]
            rows += len(part.numbers)
            check_size(rows, len(self.columns))
            for note in (*source.notes, *part.notes):
                files_by_note[note].append(file.as_posix())
        by_column = zip(*(part.categories.values() for part in parts), strict=True)
        recordings = np.repeat(np.arange(len(parts)), [len(part.numbers) for part in parts])
        return Samples(
            np.concatenate([part.numbers for part in parts]),
            dict(zip(choice.categorical, map(self._joined, by_column), strict=True)),
            self._labels(choice.label, parts, recordings),
            [f"{listing(files, 2)}: {note}" for note, files in files_by_note.items()],
            recordings,
            parts[0].planes,
            periods,
            breaks,
        )

    def _counterparts(self, columns: list[Column], choice: Choice) -> dict[Column, Column]:
        """For the first file's columns, another file's: by name, or else by position."""
        first, names = quote(self._files[0].as_posix()), [column.name for column in columns]
        theirs = [column.name for column in self.columns]
        if names == theirs or None in names or None in theirs:
            if len(columns) != len(self.columns):
                has = counted(len(columns), "column")
                raise InputError(f"it has {has}, but {first} has {len(self.columns)}")
            return dict(zip(self.columns, columns, strict=True))
        by_name = {fold(column.name or ""): column for column in columns}
        used = [c for c in (*choice.features, *choice.categorical, choice.label) if c and c.name]
        if absent := [c.name for c in used if fold(c.name or "") not in by_name]:
            raise InputError(f"it has no column {listing(absent)}, which {first} has")
        return {column: by_name[fold(column.name or "")] for column in used}

    def _labels(
        self, column: Column | None, parts: list[Samples], recordings: NDArray[np.int64]
    ) -> Spellings | None:
        if column != self.names:
            written = [part.labels for part in parts if part.labels]
            return self._joined(written) if len(written) == len(parts) else None
        files = {label_of(file): file.as_posix() for file in reversed(self._files)}
        code_of = {label: code for code, label in enumerate(files)}
        codes = np.array([code_of[label_of(file)] for file in self._files])[recordings]
        places = list(files.values())
        return _FromFiles(list(files), codes, range(len(codes)), "the file names", places=places)

    def _joined(self, parts: Sequence[Spellings]) -> Spellings:
        code_of: dict[Label, int] = {}
        codes, places = [], []
        for file, part in zip(self._files, parts, strict=True):
            for code, value in enumerate(part.values):
                if value not in code_of:
                    code_of[value] = len(code_of)
                    places.append(f"{file.as_posix()}, {part.where(code)}")
            codes.append(np.array([code_of[value] for value in part.values])[part.codes])
        joined = np.concatenate(codes)
        return _FromFiles(list(code_of), joined, range(len(joined)), parts[0].column, places=places)
