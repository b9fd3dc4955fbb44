"""Leaves most of a slow test's cases to `make signoff`."""

import pytest


def cases(table, *, quick):
    """A table's values as parameters. All but those named `quick` are left to the sign-off."""
    assert set(quick) <= set(table)
    return [
        pytest.param(value, id=name, marks=() if name in quick else pytest.mark.signoff)
        for name, value in table.items()
    ]


def first_is_quick(values, ids=None):
    """The same for a list, whose first value alone stays in `make test`."""
    names = ids or values
    return cases(dict(zip(names, values, strict=True)), quick=names[:1])
