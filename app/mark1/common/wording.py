"""Numbers, equations and users' own text, laid out for reading."""

import re
import textwrap
from collections.abc import Sequence

from mark1_tools.wording import counted as counted

MOST_TERMS = 8
PROSE_WIDTH = 88


def printable(text: object) -> str:
    """Users' text with control characters spelled out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def quote(value: object) -> str:
    if isinstance(value, str):
        value = value.strip()
        return repr(value if len(value) <= 40 else value[:37] + "...")
    return str(value)


def listing(values: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(quote, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def wrapped(prose: str) -> str:
    """Options stay on one line with their values, so that they can be copied."""
    joined = re.sub(r"--\S+ \S+( --\S+ \S+)*", lambda run: run[0].replace(" ", "\0"), prose)
    return textwrap.fill(joined, PROSE_WIDTH, break_on_hyphens=False).replace("\0", " ")


def itemised(title: str, items: Sequence[str]) -> str:
    """Lines to add to a row of a table, or nothing if there are no items."""
    if not items:
        return ""
    return "\n" + wrapped(f"{title}: {'; '.join(items)}")


def number(value: float, digits: int = 6) -> str:
    """The exact value if that is short, as in fixed point, and else so many significant digits."""
    full = repr(float(value) + 0.0).removesuffix(".0")
    return full if len(full) <= 15 else f"{value:.{digits}g}"


def share(part: int, whole: int) -> str:
    """As in `149 of 150 (99.3%)`. It is never rounded up to 100%."""
    percent = 100 if part == whole else min(100 * part / whole, 99.9)
    return f"{part:,} of {whole:,} ({percent:.1f}%)"


def linear_form(weights: Sequence[float], names: Sequence[str], digits: int = 6) -> str:
    """As in `15*weight - 148*price - 8`, from weights with the bias last."""
    terms = [(w, f"*{_factor(name)}") for w, name in zip(weights[:-1], names, strict=True)]
    parts = [
        f"{'-' if w < 0 else '+'} {number(abs(w), digits)}{of}"
        for w, of in [*terms, (weights[-1], "")]
    ]
    if len(terms) > MOST_TERMS:
        parts[3:-1] = [f"+ ... ({len(terms) - 3:,} more terms)"]
    text = " ".join(parts)
    return ("-" if weights[0] < 0 else "") + text[2:]


def _factor(name: str) -> str:
    """A category's input is 1 if its test holds, as in `3*(colour=red)`."""
    return f"({printable(name)})" if "=" in name else printable(name)


def columns(rows: Sequence[Sequence[str]], first: str = "left") -> str:
    """Cells in columns, aligned to the right. `first` is the side for the first column."""
    from tabulate import tabulate  # slow to import

    return tabulate(rows, (), "plain", disable_numparse=True, stralign="right", colalign=[first])


def table(rows: Sequence[tuple[str, str]]) -> str:
    """Headed lines, with the headings in a column of their own."""
    width = max(len(heading) for heading, _ in rows) + 2
    indent = "\n" + " " * width
    return "\n".join(heading.ljust(width) + text.replace("\n", indent) for heading, text in rows)
