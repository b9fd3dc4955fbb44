"""Text files, gzipped or not, opened within the limits."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TextIO

from mark1.data import limits
from mark1_golden import InputError

_NEVER_IN_TEXT = re.compile(rb"[\x01-\x08\x0e-\x19]|\0{4}|^%PDF")


def ending(path: Path) -> str:
    """The suffix that says what the file holds: .csv for readings.CSV.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[tuple[TextIO, int]]:
    """The text, and its size in bytes."""
    encoding = "utf-8" if encoding is None else encoding
    size = _unpacked_size(path) if is_gzipped(path) else path.stat().st_size
    with gzip.open(path) if is_gzipped(path) else path.open("rb") as file:
        start = file.peek(4096)
        try:
            text = io.TextIOWrapper(file, encoding, newline="")
        except LookupError:
            raise InputError(f"there is no text encoding called {encoding!r}") from None
        try:
            yield text, size
        except UnicodeError:
            raise _not_text(start, encoding) from None


@contextmanager
def gzip_errors() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"this is not a whole gzip file ({error})") from None


def lines_of(text: Iterable[str]) -> Iterator[str]:
    """A file's lines without the byte-order mark. A zero byte shows that it is not text."""
    lines = iter(text)
    for line in chain([next(lines, "").removeprefix("\N{BOM}")], lines):
        if "\0" in line:
            raise UnicodeError("text has no zero bytes")
        yield line


def _not_text(start: bytes, encoding: str) -> InputError:
    if _NEVER_IN_TEXT.search(start) and not start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return InputError(
            "this is a binary file that mark1 does not read. Save the table as CSV. These are "
            "read too, by their ending: .gz, .xlsx, .xls, .ods, .npy, .npz, .mat and .wav."
        )
    return InputError(
        f"this is not {encoding} text. Save it as CSV UTF-8, or give its --encoding: usually "
        "cp1252 for Excel's CSV on Windows, and utf-16 for its Unicode Text."
    )


def _unpacked_size(path: Path) -> int:
    """Unpacking is far quicker than parsing, so a small file that holds too much fails early."""
    size = lines = 0
    with gzip_errors(), gzip.open(path) as file:
        while block := file.read(limits.MAX_LINE_BYTES):
            size += len(block)
            breaks = block.count(b"\n") or block.count(b"\r")
            lines += breaks
            limits.check_size(lines - 1, 1)
            if not breaks and len(block) == limits.MAX_LINE_BYTES:
                raise InputError(f"a line is too long: the limit is {len(block):,} bytes")
            if size > limits.MAX_UNPACKED_BYTES:
                raise InputError(
                    f"it unpacks to more than {limits.MAX_UNPACKED_BYTES:,} bytes, the limit "
                    "for a gzipped file. Use a sample of the rows."
                )
    return size
