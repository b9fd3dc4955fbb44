"""Runs the model's loops as plain Python while the work is small, and through numba once it is not.

Either way it is the same function, so each rule is written once, and small jobs never wait for
the compiler.
"""

import shutil
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

from mark1_golden.fixed import Raw

P = ParamSpec("P")
R = TypeVar("R")
Variant = tuple[Any, ...]

PATIENCE = 500_000
"""Loops are compiled after this many products, which plain Python does while numba would load."""

_OPTIONS = {"_nrt": False}
"""Loops allocate nothing, so they can do without counting references to every row they look at.

numba has no public name for this, and training takes 5 to 14 times as long without it.
"""

_unregistered: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that loops call."""
    _unregistered.append(function)
    return function


@inlined
def index(value: int) -> int:
    """For a value that is never negative. Told so, numba does not wrap it at each use."""
    return value & sys.maxsize


def narrow(weights: Raw | None, value: int) -> int:
    """A value that fits 32 bits if the weights' type has 16.

    numba widens every result to 64 bits. Told this, it keeps twice as many in a vector register.
    """
    return value


def narrow_shift(weights: Raw | None, value: int, places: int) -> int:
    """`value >> places`, for a value that is `narrow`."""
    return value >> places


@cache
def _teach_numba_narrow_values() -> None:
    from numba import int16, int32, int64
    from numba.extending import intrinsic, overload

    @overload(narrow, jit_options=_OPTIONS)
    def _(weights, value):  # type: ignore[no-untyped-def]
        to_word = int32 if weights.dtype == int16 else int64
        return lambda weights, value: to_word(value)

    @intrinsic
    def shift_word(context, word, places):  # type: ignore[no-untyped-def]
        return word(word, word), lambda context, builder, types, values: builder.ashr(*values)

    @overload(narrow_shift, jit_options=_OPTIONS)
    def _(weights, value, places):  # type: ignore[no-untyped-def]
        return lambda weights, value, places: shift_word(narrow(weights, value), places)


class Loop(Generic[P, R]):
    """Decorates a function in numba's subset of Python. Call it as `loop.sized(work)(...)`."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function
        self._work = Counter[Variant]()
        self._compiled: Any = None
        """numba's dispatcher, with machine code for each set of types that it has been given."""

    def sized(self, work: int, variant: Variant = (), later: int = 0) -> Callable[P, R]:
        """The quicker way to run the loop, for `work` products now and `later` in calls to come.

        `variant` names the types of the arrays, where they vary. Each variant takes seconds to
        compile, and so must have enough work of its own, unless it is in the cache.
        """
        self._work[variant] += work
        if self._work[variant] + later > PATIENCE or (
            self._work.total() + later > PATIENCE and _was_cached(self.plain, variant)
        ):
            return partial(self._run_compiled, variant)
        return self.plain

    def _run_compiled(self, variant: Variant, /, *args: P.args, **kwargs: P.kwargs) -> R:
        """`numba.typeof` is too slow for every call, so the code at hand is tried first."""
        if self._compiled:
            with suppress(TypeError):  # None of it takes these types, and so none has run.
                return cast(R, self._compiled(*args, **kwargs))
        import numba

        types = tuple(map(numba.typeof, args))
        with _compiling:
            if not self._compiled:
                self._compiled = _compile(self.plain, variant, types)
            elif types not in self._compiled.overloads:
                self._compiled.add_overload(_compile(self.plain, variant, types).overloads[types])
        return cast(R, self._compiled(*args, **kwargs))


def _ingredients(function: Callable[..., Any], variant: Variant) -> tuple[object, ...]:
    import numba

    # numba notices a change to the loop's own file only, and not to what the loop calls.
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    loop = function.__code__.co_filename, function.__qualname__, variant
    return sys.version, numba.__version__, sources, loop


@cache
def _was_cached(function: Callable[..., Any], variant: Variant) -> bool:
    from mark1_tools.cache import holds

    return holds(_ingredients(function, variant))


def _compile(function: Callable[..., Any], variant: Variant, types: tuple[object, ...]) -> Any:
    """numba runs its cached code unchecked, so it gets only a copy out of mark1's own cache."""
    import numba.extending

    from mark1_tools.cache import fetch, store

    _teach_numba_narrow_values()
    while _unregistered:
        numba.extending.register_jitable(forceinline=True, **_OPTIONS)(_unregistered.pop())
    ingredients = _ingredients(function, variant)
    with tempfile.TemporaryDirectory(prefix="mark1-") as temporary:
        archive, folder = Path(temporary, "numba.zip"), Path(temporary, "numba")
        if fetch(ingredients, archive):
            shutil.unpack_archive(archive, folder)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled = numba.njit(types, cache=True, nogil=True, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = usual
        if compiled.stats.cache_misses:
            store(ingredients, Path(shutil.make_archive(str(folder), "zip", folder)))
    return compiled
