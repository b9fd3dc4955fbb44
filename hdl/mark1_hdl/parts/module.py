"""Marks the blocks that become Verilog modules, and the signals that proofs and viewers may see."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec

from myhdl import block

from mark1_hdl.parts.signals import Logic

P = ParamSpec("P")

_converting = ContextVar("converting", default=False)


@contextmanager
def converting() -> Iterator[None]:
    """Within this, a module's inside is left for the converter to elaborate, once for each kind."""
    token = _converting.set(True)
    try:
        yield
    finally:
        _converting.reset(token)


def is_converting() -> bool:
    return _converting.get()


def module(function: Callable[P, Logic]) -> Callable[P, Logic]:
    """Like MyHDL's `block`, but the Verilog keeps it as a module.

    The signals in its arguments are the ports, and its docstring is the module's comment. A line
    of the docstring in the form `name: meaning` becomes the comment on that signal.
    """
    body = block(function)

    @wraps(function)
    def boundary(*args: P.args, **kwargs: P.kwargs) -> Logic:
        return [] if is_converting() else body(*args, **kwargs)

    boundary.body = body  # type: ignore[attr-defined]
    return block(boundary)


@block
def probes(**roles: Any) -> Logic:
    """Publishes signals, or lists or bundles of them, under their roles. It adds no logic."""
    return []


@block
def shown(title: str, **signals: Any) -> Logic:
    """Has a waveform viewer open with these signals, or lists of them, under these names."""
    return []


@block
def vendor_cell(verilog: str) -> Logic:
    """Gives synthesis this text in place of the module's logic, which simulators still get.

    In the text, `$name` stands for the port of that name. It must do exactly what the logic does.
    """
    return []
