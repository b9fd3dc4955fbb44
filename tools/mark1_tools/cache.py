"""Built files, kept under a hash of all that went into them.

Whatever is kept has a checksum, so damage costs a new build and can never change a result.
"""

import contextlib
import hashlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

KEPT = 200
"""The most recently used entries stay, and the rest are deleted."""
CHECKSUM = "checksum"
"""The file in a kept folder that vouches for the others."""


def _root() -> Path:
    return Path(os.environ.get("MARK1_CACHE") or platformdirs.user_cache_dir("mark1"))


def _entry(ingredients: tuple[object, ...]) -> Path:
    return _root() / f"{hashlib.sha256(repr(ingredients).encode()).hexdigest()}.build"


def _checksum(name: str, content: bytes) -> bytes:
    return b"%08x\n" % zlib.crc32(content, zlib.crc32(name.encode()))


def holds(ingredients: tuple[object, ...]) -> bool:
    """Whether `fetch` is likely to succeed."""
    return os.access(_entry(ingredients), os.R_OK)


def fetch(ingredients: tuple[object, ...], target: Path) -> bool:
    """Write the file that was built from these ingredients to `target`, if it is there intact."""
    entry = _entry(ingredients)
    try:
        with entry.open("rb") as file:
            checksum, content = file.readline(), file.read()
    except OSError:
        return False
    if checksum != _checksum(entry.name, content):
        return False
    target.write_bytes(content)
    with contextlib.suppress(OSError):
        os.utime(entry)
    return True


def store(ingredients: tuple[object, ...], built: Path) -> None:
    """Keep a copy. It appears whole or not at all. An unwritable cache is no error."""
    entry, content = _entry(ingredients), built.read_bytes()
    with contextlib.suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent) as staging:
            copy = Path(staging, entry.name)
            copy.write_bytes(_checksum(entry.name, content) + content)
            copy.replace(entry)
        entries = sorted(entry.parent.glob(f"{'?' * 64}.build"), key=os.path.getmtime)
        for old in entries[:-KEPT]:
            old.unlink()


def keep_folder(folder: Path, fill: Callable[[Path], object]) -> None:
    """For a cache that is too large to copy: `fill` it anew, unless it is as `fill` left it."""
    if _is_intact(folder):
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with one_at_a_time(folder):
        if _is_intact(folder):
            return
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir()
        fill(folder)
        (folder / CHECKSUM).write_bytes(_checksums(folder))


def _is_intact(folder: Path) -> bool:
    try:
        return (folder / CHECKSUM).read_bytes() == _checksums(folder)
    except OSError:
        return False


def _checksums(folder: Path) -> bytes:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != CHECKSUM)
    return b"".join(_checksum(path.name, path.read_bytes()) for path in files)


@contextlib.contextmanager
def one_at_a_time(folder: Path) -> Iterator[None]:
    """Runs take turns at the blocks that name the same folder."""
    from filelock import FileLock  # It is slow to load, and most runs lock nothing.

    with FileLock(folder.with_name(f"{folder.name}.lock")):
        yield
