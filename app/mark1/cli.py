"""The `mark1` program: its commands, and the way from a failure to a message and an exit code."""

import atexit
import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from mark1.commands import (
    adapt,
    board,
    build,
    generate,
    predict,
    prove,
    size,
    synth,
    train,
    tune,
    verify,
)
from mark1.common.progress import progress_bars
from mark1.common.wording import printable
from mark1.data import BUILT_IN
from mark1_golden import InputError, Mark1Error

COMMANDS = (verify, train, predict, adapt, tune, size, generate, synth, prove, build, board)

INTERNAL_ERROR = 4
INTERRUPTED = 130
BROKEN_PIPE = 141
"""Exit codes. The last two are those that a shell gives for the signals."""


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A label need not fit the locale.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            with progress_bars(), _signals_as_interrupts():
                return super().invoke(ctx)
        except Mark1Error as error:
            _fail(str(error), error.exit_code)
        except BrokenPipeError:
            # Python flushes standard output once more as it exits, which would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.exceptions.Exit(BROKEN_PIPE) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            _fail(f"{where}{error.strerror or error}", InputError.exit_code)
        except MemoryError:
            _fail("out of memory", InputError.exit_code)
        except KeyboardInterrupt:
            _fail("interrupted", INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception:  # Python's own exit code would be 1
            traceback.print_exc()
            _fail("this is a fault in mark1 or in its installation", INTERNAL_ERROR)


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """So that a kill or a closed terminal cleans up as Ctrl-C does, unless under nohup."""
    endings = [n for n in signal.Signals if n.name in ("SIGTERM", "SIGHUP")]  # Windows lacks SIGHUP
    caught = [n for n in endings if signal.getsignal(n) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _skip_last_collection() -> None:
    """Spares Python a search of all numba for garbage, unless slang would then report leaks."""
    if "pyslang" not in sys.modules:
        gc.freeze()


def _fail(message: str, code: int) -> NoReturn:
    click.echo("error: " + "\n".join(map(printable, message.split("\n"))), err=True)
    raise click.exceptions.Exit(code)


@click.group(
    cls=_Program,
    commands=[module.command for module in COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="DATA is a CSV, TSV, ARFF or LIBSVM file, gzipped or not; an xlsx, npy, npz, mat, IDX "
    f"or WAV file; a folder of files; or one of: {', '.join(BUILT_IN)}.",
)
@click.version_option(package_name="mark1")
def main() -> None:
    """Turn labelled samples into a perceptron circuit that learns on the chip, and check it.

    Start with: mark1 verify watermelon
    """
    atexit.register(_skip_last_collection)
