"""A GTKWave layout for a waveform: the few signals that show the learning, as signed decimals."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from vcd.gtkw import GTKWSave
from vcd.reader import TokenKind, VCDParseError, tokenize

from mark1_golden import Machine
from mark1_hdl import converted, top_ports
from mark1_hdl.emit.probes import Probe
from mark1_tools.signature import SIGNATURE, is_ours

MOST_UNITS, MOST_LANES, MOST_OTHERS = 4, 8, 32
ZOOM, MYHDL_ZOOM = -17.0, -7.0
"""About thirty clocks across the window. MyHDL counts time in larger units."""
MINOR_PORTS = ("weight_", "trace_")
CORE_SCOPES = (("core", "own"), ("core",))
"""How the core's scope ends, for a user's module and ours. MyHDL's is the first with signals."""


class Shown(NamedTuple):
    name: str
    alias: str | None = None
    form: str = "dec"


def write_layout(waves: Path, machine: Machine, simulator: str, *, is_generated: bool) -> None:
    """Beside `waves`, unless the user has saved a layout of their own there."""
    path = waves.with_suffix(".gtkw")
    if not waves.is_file() or (path.exists() and not is_ours(path)):
        return
    dumped, ports = _signals_in(waves), [port.name for port in top_ports(machine)]
    groups = {"ports": [Shown(name) for name in ports if not name.startswith(MINOR_PORTS)]}
    if is_generated:
        groups |= _published(machine)
    else:
        others = [name for name in dumped if "." not in name and name not in ports]
        groups["inside"] = [Shown(name, form="signed") for name in others[:MOST_OTHERS]]
    text = io.StringIO()
    layout = GTKWSave(text)
    layout.comment(f"{SIGNATURE}. Values are raw integers.")
    layout.zoom_markers(zoom=MYHDL_ZOOM if simulator == "myhdl" else ZOOM)
    for title, signals in groups.items():
        if present := [signal for signal in signals if _plain(signal.name) in dumped]:
            with layout.group(title):
                for name, alias, form in present:
                    layout.trace(dumped[_plain(name)], alias, datafmt=form)
    path.write_text(text.getvalue())


def _plain(name: str) -> str:
    """Without the prefix that an instance has in the Verilog, and not in MyHDL."""
    return re.sub(r"\bu_(?=\w+\.)", "", name)


def _published(machine: Machine) -> dict[str, list[Shown]]:
    """What the core's blocks ask to have `shown`, the outermost first. Repeats are numbered."""
    by_title = defaultdict(list)
    for group in sorted(converted(machine).scope.find("shown"), key=lambda found: len(found.path)):
        by_title[group.block.args[0]].append(list(_signals_of(group["signals"])))
    return {
        f"{title} {number}" if len(groups) > 1 else title: signals
        for title, groups in by_title.items()
        for number, signals in enumerate(groups[:MOST_UNITS])
    }


def _signals_of(group: dict[str, Probe | list[Probe]]) -> Iterator[Shown]:
    for name, value in group.items():
        if isinstance(value, Probe):
            probes = {name: value}
        else:
            probes = {f"{name}_{number}": probe for number, probe in enumerate(value[:MOST_LANES])}
        for alias, probe in probes.items():
            if probe.exists:
                yield Shown(probe.name, alias, "signed" if probe.signed else "dec")


def _signals_in(waves: Path) -> dict[str, str]:
    """The viewer's name for each of the core's signals, by its name below the core."""
    scope: list[str] = []
    found: list[tuple[tuple[str, ...], str]] = []
    # The reader refuses some names that Verilog allows. Those before it are still of use.
    with waves.open("rb") as file, suppress(VCDParseError):
        for token in tokenize(file):
            if token.kind is TokenKind.SCOPE:
                scope.append(token.scope.ident)
            elif token.kind is TokenKind.UPSCOPE:
                scope.pop()
            elif token.kind is TokenKind.VAR:
                name, size, bits = token.var.reference, token.var.size, token.var.bit_index
                high, low = bits if isinstance(bits, tuple) else (size - 1, 0)
                found.append(((*scope, name), f"[{high}:{low}]" if size > 1 else ""))
            elif token.kind is TokenKind.ENDDEFINITIONS:
                break
    scopes = [path[:-1] for path, _ in found]
    named = [scope for end in CORE_SCOPES for scope in scopes if scope[-len(end) :] == end]
    core = [*named, *scopes, ()][0]
    return {
        _plain(".".join(path[len(core) :])): ".".join(path) + bits
        for path, bits in found
        if path[: len(core)] == core
    }
