"""Progress bars for work that turns out to be long, if standard error is a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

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
    """For long work whose progress cannot be measured."""
    if _wanted.get():
        print(text, file=sys.stderr, flush=True)


class Bar:
    def __init__(self, title: str, total: int, unit: str) -> None:
        self._title, self._total, self._unit = title, total, unit
        self._done = 0
        self._shown: Any = None
        self._wanted = _wanted.get()
        self._terminal = self._wanted and sys.stderr.isatty()
        self._due = time.monotonic() + DELAY

    def announce(self, text: str) -> None:
        """For a line before the bar appears."""
        with progress_bars(self._wanted):
            announce(text)

    def advance(self, count: int = 1) -> None:
        self.reach(self._done + count, self._total)

    def reach(self, done: int, total: int) -> None:
        self._done, self._total = done, total
        if self._shown is not None:
            self._shown.total = total
            self._shown.update(done - self._shown.n)
        elif self._terminal and time.monotonic() >= self._due:
            from tqdm import tqdm

            self._shown = tqdm(
                desc=self._title,
                initial=done,
                total=total,
                unit=f" {self._unit}",
                unit_scale=total >= 10_000,
                leave=False,
            )

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()


@contextmanager
def progress(title: str, total: int, unit: str = "samples") -> Iterator[Bar]:
    """Only the outermost of nested bars is shown."""
    bar = Bar(title, total, unit)
    try:
        with progress_bars(False):
            yield bar
    finally:
        bar.close()
