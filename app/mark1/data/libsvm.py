"""LIBSVM's sparse text: a label, then index:value for each feature that is not zero."""

from io import BytesIO
from typing import Any, TextIO

import numpy as np
from sklearn.datasets import load_svmlight_file

from mark1.common.wording import counted
from mark1.data.arrays import ArrayTable, integers_if_whole
from mark1.data.files import lines_of
from mark1.data.layout import Layout
from mark1.data.limits import MAX_COLUMNS, check_size
from mark1.data.options import ReadOptions
from mark1_golden import InputError


def read_libsvm(text: TextIO, options: ReadOptions, layout: Layout | None) -> ArrayTable:
    """A sparse file need not show its width, or whether it counts from 0. A model says both."""
    matrix, labels = _parse(text)
    uses_zero = bool((matrix.indices == 0).any())
    if layout is None:
        if uses_zero:  # the names tell a later file that the indices start at 0
            check_size(*matrix.shape)
            return ArrayTable(matrix, labels, _from_zero(matrix.shape[1]), options)
        return ArrayTable(matrix[:, 1:], labels, None, options)

    if uses_zero and layout.feature_names is None:
        raise InputError("it has an index 0, but the model's features count from 1")
    width, rows = layout.width - 1, matrix.shape[0]
    check_size(rows, width)
    names = _from_zero(layout.width)
    from_zero = layout.feature_names == tuple(names[p - 1] for p in layout.feature_positions)
    first = 0 if from_zero or uses_zero else 1
    notes = []
    if beyond := np.count_nonzero(matrix.indices >= first + width):
        last = first + width - 1
        notes.append(f"ignored {counted(int(beyond), 'value')} past the model's last index, {last}")
    matrix.resize(rows, first + width)
    if from_zero:
        return ArrayTable(matrix, labels, names[:width], options, notes)
    table = np.insert(matrix[:, first:].toarray(), layout.label_position - 1, labels, axis=1)
    return ArrayTable(table, None, None, options, notes)


def _from_zero(width: int) -> list[str]:
    return [f"x{index}" for index in range(width)]


def _parse(text: TextIO) -> tuple[Any, Any]:
    content = BytesIO()
    for rows, line in enumerate(lines_of(text), 1):
        check_size(rows, 1)
        content.write(line.rstrip().encode() + b"\n")
    content.seek(0)
    try:
        matrix, labels = load_svmlight_file(content, zero_based=True)
    except (ValueError, OverflowError) as error:
        number = content.getvalue().count(b"\n", 0, content.tell())
        cause = "a row must be a numeric label, then index:value pairs with rising indices"
        if isinstance(error, OverflowError):
            cause = f"an index is too large: the limit is {MAX_COLUMNS:,}"
        raise InputError(f"line {number}: {cause}") from None
    if not len(labels):
        raise InputError("the file is empty")
    return matrix, integers_if_whole(labels)
