"""The command that makes a core: for the header of its Verilog, or for the user to run."""

import os
import re
import shlex
import string
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mark1.common.schema import flag_of, given, options_of
from mark1.data import BUILT_IN, ReadOptions
from mark1.design.options import MachineOptions
from mark1.design.prepare import Shape

LISTS = ("init", "columns", "drop", "drop_rows")
LONGEST_WORD = 72
"""A longer list gets a space after each comma, so that the header can wrap it."""
MOST_WEIGHTS = 100

_PLAIN = frozenset((string.ascii_letters + string.digits + "_.,:+=@%/-").encode())
_PRAGMA = re.compile(rb"(?i)(?=verilator|synopsys|synthesis|pragma|translate_o)")


def command_line(command: str, data: object, model: object, options: Mapping[str, Any]) -> str:
    """Files are named without their folders. A closing comment explains any placeholders."""
    words, remarks = ["mark1", command], []
    for before, placeholder, source in (([], "DATA", data), (["--model"], "MODEL", model)):
        if isinstance(source, str | os.PathLike):
            words += [*before, _file_name(source)]
        elif source is not None:
            words += [*before, placeholder]
            remarks.append(f"{placeholder} was given in memory, from Python.")
    for name, value in sorted(given(options).items()):
        flag, *typed = option_words({name: value}) or [""]
        if name == "init" and (count := typed[0].count(",") + 1) > MOST_WEIGHTS:
            words += [flag, "WEIGHTS"]
            remarks.append(f"WEIGHTS was a list of {count:,} numbers.")
        elif flag:
            words += [flag, *(_value(name, text) for text in typed)]
    if remarks:
        words += ["#", *remarks]
    return " ".join(words)


def option_words(options: Mapping[str, Any]) -> list[str]:
    """Keywords as the program's arguments, with no quoting."""
    known = options_of(MachineOptions) | options_of(ReadOptions) | options_of(Shape)
    words = []
    for name, value in given(options).items():
        flag = flag_of(name)
        if name not in known or known[name].kind is not bool:
            words += [flag, _as_typed(value)]
        elif value or known[name].default is None:
            words.append(flag if value else known[name].negated)
    return words


def data_word(data: object) -> str:
    """DATA as an argument, with its folders. Arrays have only a placeholder."""
    return _unmistakable(os.fspath(data), data) if isinstance(data, str | os.PathLike) else "DATA"


def shell_line(words: Iterable[str]) -> str:
    """To be pasted into a shell. Control characters are spelled out."""
    return " ".join(shlex.quote(word) if word.isprintable() else _quoted(word) for word in words)


def _file_name(source: str | os.PathLike[str]) -> str:
    return _quoted(_unmistakable(Path(source).name, source))


def _unmistakable(name: str, source: object) -> str:
    """A file must not be taken for an option, or for built-in data."""
    return f"./{name}" if name.startswith("-") or (name in BUILT_IN and source != name) else name


def _as_typed(value: Any) -> str:
    if isinstance(value, str):
        return value
    items = np.ravel(np.array(list(value) if isinstance(value, set) else value, dtype=object))
    return ",".join(x if isinstance(x, str) else _number(x) for x in items)


def _number(value: Any) -> str:
    if isinstance(value, int | np.integer | np.bool_):
        return str(value)
    return repr(float(value)).removesuffix(".0")


def _value(name: str, text: str) -> str:
    if name not in LISTS or len(text) <= LONGEST_WORD:
        return _quoted(text)
    return "$'" + ", ".join(_escaped(item.strip()) for item in text.split(",")) + "'"


def _quoted(text: str) -> str:
    escaped = _escaped(text)
    return text if text and escaped == text else f"$'{escaped}'"


def _escaped(text: str) -> str:
    """Text for the shell's $'...' quotes, which is also harmless in a wrapped Verilog comment.

    Tools act on comments such as `synthesis translate_off`, so spaces are escaped, and so is the
    first letter of each such keyword.
    """
    raw = os.fsencode(text)
    keywords = {found.start() for found in _PRAGMA.finditer(raw)}
    return "".join(
        chr(byte) if byte in _PLAIN and at not in keywords else f"\\x{byte:02x}"
        for at, byte in enumerate(raw)
    )
