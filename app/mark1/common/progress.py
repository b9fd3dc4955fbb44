"""Progress bars for work that turns out to be long, if standard error is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar

DELAY = 1.0
"""Seconds before a bar appears."""

_wanted = ContextVar("wanted", default=False)


@contextmanager
def progress_bars(wanted: bool = True) -> Iterator[None]:
    """Show progress within this block. The command line does; the library is otherwise silent."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def announce(text: str) -> None:
    """Say that long work begins, where its progress cannot be measured."""
    if _wanted.get():
        print(text, file=sys.stderr, flush=True)


class Bar:
    """Does nothing unless progress is wanted and standard error is a terminal."""

    def __init__(self, title: str, total: int, unit: str) -> None:
        self._wanted, self._shown = _wanted.get(), None
        if self._wanted and sys.stderr.isatty():
            from tqdm import tqdm

            self._shown = tqdm(desc=title, total=total, unit=f" {unit}", delay=DELAY, leave=False)

    def announce(self, text: str) -> None:
        """Print a line before the bar appears."""
        with progress_bars(self._wanted):
            announce(text)

    def advance(self, count: int = 1) -> None:
        if self._shown is not None:
            self.reach(self._shown.n + count, self._shown.total)

    def reach(self, done: int, total: int) -> None:
        if self._shown is not None:
            self._shown.total, self._shown.unit_scale = total, total >= 10_000
            self._shown.update(done - self._shown.n)

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()


@contextmanager
def progress(title: str, total: int, unit: str = "samples") -> Iterator[Bar]:
    """Only the outermost of nested bars is shown."""
    with closing(Bar(title, total, unit)) as bar, progress_bars(False):
        yield bar
