"""A name or a path to a table. A file's ending chooses its reader."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mark1.common.schema import ignored_fields
from mark1.data.arrays import ArrayTable
from mark1.data.built_in import BUILT_IN, IMAGE_WIDTHS
from mark1.data.files import ending, open_text
from mark1.data.folder import FolderTable, files_in
from mark1.data.idx import is_idx, read_idx
from mark1.data.layout import Layout, Sampling
from mark1.data.npz import read_npy, read_npz
from mark1.data.options import ReadOptions
from mark1.data.samples import Source
from mark1.data.table import TextTable
from mark1.data.text import read_delimited
from mark1_golden import InputError

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_LIBSVM = (".svm", ".libsvm", ".svmlight")
_FOR_TEXT = ("delimiter", "encoding")
_FOR_GRIDS = ("delimiter", "sheet", "header", "decimal")


@contextmanager
def open_data(
    data: str | Path, options: ReadOptions, layout: Layout | None = None
) -> Iterator[Source]:
    """`layout` is the model's, if there is one. Every error from within gains the file's name."""
    if data == "":
        raise InputError("the name of the data is empty")
    with _errors_begin_with(f"{data}: "):
        try:
            with _open(data, options, layout) as source:
                yield source
        except FileNotFoundError:
            close = difflib.get_close_matches(str(data).lower(), BUILT_IN, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Built in are {', '.join(BUILT_IN)}."
            raise InputError(f"there is no such file or built-in data set. {hint}") from None


@contextmanager
def _errors_begin_with(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}{error}") from None
    except OSError as error:
        raise InputError(f"{name}cannot be read: {error.strerror or error}") from None


@contextmanager
def _open(data: str | Path, options: ReadOptions, layout: Layout | None) -> Iterator[Source]:
    path = Path(data)
    if isinstance(data, str) and data in BUILT_IN:
        known = BUILT_IN[data]()
        table = ArrayTable(known.features, known.labels, known.columns, options)
        yield Source(table, _for_arrays(options), known.default_scale, IMAGE_WIDTHS.get(data))
    elif path.is_dir():
        yield _folder(path, *files_in(path), options, layout)
    elif path.suffix.lower() == ".wav":  # It has no column of labels, so its name is its label.
        path.stat()
        yield _folder(path.parent, [Path(path.name)], (), options, layout)
    else:
        with _open_file(path, options, layout, None) as source:
            yield source


def _folder(
    folder: Path,
    files: list[Path],
    notes: tuple[str, ...],
    options: ReadOptions,
    layout: Layout | None,
) -> Source:
    @contextmanager
    def open_file(file: Path, first: Source | None) -> Iterator[Source]:
        sampling = (layout and layout.sampling) or (first and first.sampling) or None
        name = f"{file.as_posix()}: " if len(files) > 1 else ""
        with _errors_begin_with(name), _open_file(folder / file, options, layout, sampling) as one:
            yield one

    table = FolderTable(files, open_file)
    return Source(table, notes, sampling=table.first.sampling, file_labels=table.names)


def _for_arrays(options: ReadOptions) -> tuple[str, ...]:
    return ignored_fields(options, ("encoding", *_FOR_GRIDS), "these are arrays")


@contextmanager
def _open_file(
    path: Path, options: ReadOptions, layout: Layout | None, sampling: Sampling | None
) -> Iterator[Source]:
    """Readers that load a large library are imported only when they are needed."""
    suffix, part = path.suffix.lower(), "train" if layout is None else "test"
    expected = (layout and layout.feature_names) or ()
    for_arrays = _for_arrays(options)
    if suffix == ".wav":
        from mark1.data.wav import read_wav

        values, sampling = read_wav(path, sampling)
        yield Source(ArrayTable(values, None, None, options), for_arrays, sampling=sampling)
    elif is_idx(path):
        table, width = read_idx(path, options, need_labels=layout is None)
        yield Source(table, for_arrays, image_width=width)
    elif suffix == ".npy":
        yield Source(read_npy(path, options), for_arrays)
    elif suffix == ".npz":
        yield Source(read_npz(path, options, part), for_arrays)
    elif suffix == ".mat":
        from mark1.data.matlab import read_matlab

        yield Source(read_matlab(path, options, part), for_arrays)
    elif suffix in _WORKBOOKS:
        from mark1.data.workbook import read_workbook

        sheet = TextTable(read_workbook(path, options.sheet), options, expected)
        yield Source(sheet, ignored_fields(options, _FOR_TEXT, "this is a workbook"))
    else:
        with open_text(path, options.encoding) as (text, size):
            if ending(path) == ".arff":
                from mark1.data.arff import ArffFile

                fixed = replace(options, header=True, decimal=".")
                notes = ignored_fields(options, _FOR_GRIDS, "this is an ARFF file")
                yield Source(TextTable(ArffFile(text).grid(), fixed, expected), notes)
            elif ending(path) in _LIBSVM:
                from mark1.data.libsvm import read_libsvm

                notes = ignored_fields(options, _FOR_GRIDS, "this is a LIBSVM file")
                yield Source(read_libsvm(text, options, layout), notes)
            else:
                delimited = TextTable(read_delimited(text, size, options), options, expected)
                yield Source(delimited, ignored_fields(options, ["sheet"], "this is a text file"))
