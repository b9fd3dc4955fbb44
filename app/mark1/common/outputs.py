"""Output files: checked before the work starts, and whole or absent once it ends."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from mark1_golden import InputError

PathLike = str | os.PathLike[str]


def check_outputs(outputs: Iterable[PathLike | None], sources: Iterable[object] = ()) -> None:
    """Refuse outputs that cannot be written, or that would replace each other or a source."""
    read = [Path(source) for source in sources if isinstance(source, str | os.PathLike)]
    written: set[Path] = set()
    for output in outputs:
        if output is None:
            continue
        path = _real(output)
        if path.is_dir():
            raise InputError(f"cannot write {output}: it is a folder")
        if _is_stream(Path(output)):
            continue
        if path.exists() and any(_is_read(path, source) for source in read):
            raise InputError(f"will not write {output}: this command reads it")
        if path in written:
            raise InputError(f"{output} is named for two outputs")
        written.add(path)
        try:
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise InputError(f"cannot write {output}: {error.strerror}") from None


def _is_read(path: Path, source: Path) -> bool:
    """A folder of data may hold the model and the report of an earlier run too."""
    if source.is_dir():
        return path.is_relative_to(_real(source)) and path.suffix not in (".json", ".html")
    return source.exists() and path.samefile(source)


def check_folder(folder: Path) -> None:
    """Refuse a folder that could not be made or written to, without making it."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def write_atomically(output: PathLike, content: str | bytes) -> None:
    write_together({Path(output): content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until all are on the disk, so a failure leaves no mix of old and new."""
    drafts: dict[Path, Path] = {}
    try:
        for output, text in contents.items():
            content = text if isinstance(text, bytes) else text.encode(errors="backslashreplace")
            if _is_stream(output):
                output.write_bytes(content)
                continue
            drafts[output] = _real(output).with_name(f".mark1-{secrets.token_hex(8)}.tmp")
            with drafts[output].open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for output, draft in drafts.items():
            draft.replace(_real(output))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _real(output: PathLike) -> Path:
    """A link is written through, and stays a link."""
    return Path(os.path.realpath(output))


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which must be written to and never replaced."""
    return path.exists() and not path.is_file()
