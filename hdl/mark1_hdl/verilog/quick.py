"""Makes MyHDL elaborate several times as fast, by sparing it work whose result it never uses."""

import gc
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from traceback import walk_stack
from types import CodeType, FrameType, SimpleNamespace
from unittest.mock import patch

from myhdl import _block, _instance, _util


def _stack() -> list[tuple[FrameType, None, None, str]]:
    """MyHDL reads the frame and name of six callers, and `inspect` finds the source of them all."""
    frames = islice(walk_stack(sys._getframe(1)), 6)
    return [(frame, None, None, frame.f_code.co_name) for frame, _ in frames]


@cache
def _source(code: CodeType) -> tuple[list[str], int]:
    return inspect.getsourcelines(code)


_INSPECT = SimpleNamespace(
    **vars(inspect)
    | {
        "stack": _stack,
        "getsource": lambda function: "".join(_source(function.__code__)[0]),
        "getsourcelines": lambda function: _source(function.__code__),
    }
)
_dedent = cache(_util._dedent)


@contextmanager
def quick_elaboration() -> Iterator[None]:
    with (
        patch.object(_block, "inspect", _INSPECT),
        patch.object(_instance, "inspect", _INSPECT),
        patch.multiple(_util, inspect=_INSPECT, _dedent=_dedent),
        # Every instance is renamed later, and MyHDL's search for a free name is quadratic.
        patch.object(_block, "_uniqueify_name", str),
    ):
        # Nearly all that is made here stays alive, so collecting would be time lost.
        collecting = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if collecting:
                gc.enable()
