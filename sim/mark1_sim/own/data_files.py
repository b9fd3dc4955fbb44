"""Gives a user's design the files that it reads with `$readmemh`, `$readmemb` or `$fopen`.

The simulation runs in a scratch folder and gets copies, so it cannot change the user's files.
"""

import glob
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from mark1_tools.scratch import scratch_folder

DEPTH = 8
"""How many times a file's name may go up with `..`."""
READS_FILES = re.compile(r"\$readmem|\$fopen|\btextio\b", re.IGNORECASE)
STRING, PLACEHOLDER = re.compile(r'"([^"\n\0]{1,255})"'), re.compile(r"%\d*[a-z]")


@contextmanager
def nested_scratch_folder() -> Iterator[Path]:
    """It lies deep enough that a name such as ../data/weights.hex stays within our own folders."""
    with scratch_folder() as root:
        folder = root.joinpath(*["nested"] * DEPTH)
        folder.mkdir(parents=True)
        yield folder


def copy_data_files(source: str, searched: Sequence[Path], folder: Path) -> None:
    """Copies each file that `source` may name from the first `searched` folder that has it.

    A name can pass through parameters and macros, or be put together as the simulation runs. But
    it always begins and ends with a piece of one of the source's strings.
    """
    if not READS_FILES.search(source):
        return
    pieces = {piece for string in STRING.findall(source) for piece in PLACEHOLDER.split(string)}
    endings = tuple(piece for piece in pieces if piece)
    patterns = [glob.escape(start) + rest for start in pieces for rest in ("*", "/*", "/*/*")]
    for origin in searched:
        for pattern in patterns:
            if pattern.startswith("/") or Path(pattern).parts.count("..") > DEPTH:
                continue
            for name in glob.iglob(pattern, root_dir=origin):  # noqa: PTH207, as it keeps "./"
                if name.endswith(endings):
                    _copy_if_new(origin / name, folder / name)


def _copy_if_new(original: Path, copy: Path) -> None:
    with suppress(OSError):  # If the design does need the file, the simulator says so.
        if original.is_file() and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
