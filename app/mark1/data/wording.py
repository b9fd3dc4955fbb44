"""Pieces of messages."""

from collections.abc import Sequence


def quote(value: object) -> str:
    if isinstance(value, str):
        value = value.strip()
        return repr(value if len(value) <= 40 else value[:37] + "...")
    return str(value)


def listing(values: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(quote, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
