"""Fills in the templates that lie beside a package's code."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2


@cache
def environment(package: str, **filters: Callable[..., str]) -> "jinja2.Environment":
    """Nothing is escaped, so users' text must go through one of the `filters`."""
    import jinja2  # It is slow to load, and the Python inside a simulator fills in no template.

    jinja = jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    jinja.filters |= filters
    return jinja
