"""A model that learned from rows of whole frames also takes time steps, and the reverse."""

from mark1.data.arrays import ArrayTable
from mark1.data.cells import is_number
from mark1.data.columns import Choice
from mark1.data.layout import Layout
from mark1.data.samples import Table


def in_other_form(table: Table, layout: Layout, *, need_labels: bool) -> Choice | None:
    """The columns of a table that has only the signal, in that form, and then perhaps the label."""
    if not (framing := layout.framing):
        return None
    columns, width = table.columns, framing.channels * (1 if framing.in_rows else framing.length)
    if isinstance(table, ArrayTable):
        choice = Choice(columns[:-1], columns[-1]) if table.has_labels else Choice(columns, None)
        if table.planes or len(choice.features) == width:
            return choice
        if table.has_labels:
            return None
    is_named_alike = set(layout.feature_names or [""]) <= {column.name for column in columns}
    if len(columns) == layout.width or is_named_alike:
        return None
    if len(columns) == width:
        return Choice(columns, None)
    if len(columns) != width + 1:
        return None
    last = columns[-1]
    is_label = need_labels or last.sounds_like_label or not any(map(is_number, table.head(last)))
    return Choice(columns[:-1], last) if is_label else None
