"""Leaves some of a slow test's cases to `make signoff`."""

import pytest


def cases(table, *, quick):
    """A table's values as parameters. All but those named `quick` are left to the sign-off."""
    assert set(quick) <= set(table)
    return [
        pytest.param(value, id=name, marks=() if name in quick else pytest.mark.signoff)
        for name, value in table.items()
    ]


def all_but(table, *slow):
    """The same, where the few that are left to the sign-off are named."""
    assert set(slow) <= set(table)
    return cases(table, quick=table.keys() - slow)


def in_signoff(*values):
    """One case in a list of parameters."""
    return pytest.param(*values, marks=pytest.mark.signoff)


def first_is_quick(values, ids=None):
    """The same for a list, whose first value alone stays in `make test`."""
    names = ids or values
    return cases(dict(zip(names, values, strict=True)), quick=names[:1])
