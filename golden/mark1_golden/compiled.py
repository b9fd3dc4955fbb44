"""Runs the model's loops as plain Python while the work is small, and through numba once it is not.

Either way it is the same function, so each rule is written once, and small jobs never wait for
the compiler.
"""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

PATIENCE = 500_000
"""Steps that plain Python does in about the time it takes to load numba and its cached code."""

_OPTIONS = {"_nrt": False}
"""Loops allocate nothing, so they can do without counting references to every row they look at."""

_unregistered: list[Callable[..., Any]] = []


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that loops call."""
    _unregistered.append(function)
    return function


class Loop(Generic[P, R]):
    """Decorates a function in numba's subset of Python. Call it as `loop.sized(steps)(...)`."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._steps = 0
        self._compiled: Callable[P, R] | None = None

    def sized(self, steps: int) -> Callable[P, R]:
        """The quicker form of the loop, given that `steps` more innermost steps are coming."""
        self._steps += steps
        if self._steps <= PATIENCE:
            return self._function
        if self._compiled is None:
            self._compiled = _compile(self._function)
        return self._compiled


def _compile(function: Callable[P, R]) -> Callable[P, R]:
    import numba.extending

    while _unregistered:
        numba.extending.register_jitable(forceinline=True, **_OPTIONS)(_unregistered.pop())
    # numba notices a change to the loop's own file only, but files its cache by this name.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    function.__qualname__ += f"_{zlib.crc32(sources):08x}"
    compiled: Callable[P, R] = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    return compiled
