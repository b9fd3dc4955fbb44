"""Names every instance and signal after the Python that made it, the same on every run.

MyHDL numbers instances from counters that last as long as the process, and has no names for
signals that sit in a list or a bundle.
"""

import ast
import inspect
import textwrap
from collections import ChainMap, Counter
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import Any

from myhdl import SignalType

from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig


def name_hierarchy(instance: Logic) -> None:
    """`output_unit1_accumulator_products3` is `products[3]` in the second unit's accumulator."""
    if not instance.subs:
        return
    # Each part knows the block's local names as they were when it was made.
    scopes = sorted((sub.callinfo.symdict for sub in instance.subs), key=len, reverse=True)
    known = ChainMap(*scopes)
    scope = {name: known[name] for name in _local_names(instance.func.__code__) if name in known}
    grouped = {
        name: signal
        for local, value in scope.items()
        if not isinstance(value, SignalType) and not _is_memory(instance, local)
        for name, signal in _signals_in(local, value)
    }
    plain = {name: value for name, value in scope.items() if isinstance(value, SignalType)}
    # MyHDL has the rest, such as `beat_row`, if a process uses them.
    used = {name for sub in instance.subs if not hasattr(sub, "subs") for name in sub.sigdict}
    instance.sigdict = grouped | plain | {name: instance.sigdict[name] for name in sorted(used)}

    for sub in instance.subs:
        _sort_signals(sub)

    children = [sub for sub in instance.subs if hasattr(sub, "subs")]
    totals = Counter(child.func.__name__ for child in children)
    seen: Counter[str] = Counter()
    for child in children:
        kind = child.func.__name__
        child.name = f"{kind}{seen[kind]}" if totals[kind] > 1 else kind
        seen[kind] += 1
        name_hierarchy(child)


@cache
def _local_names(code: CodeType) -> list[str]:
    """In the source's order. A frame's own order, and what it shows, vary with the Python."""

    def bound(node: ast.AST) -> Iterator[str]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.arg):
                yield child.arg
            elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                yield child.id
            elif not isinstance(child, ast.FunctionDef | ast.comprehension):
                yield from bound(child)

    return list(bound(ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]))


def _sort_signals(process: Logic) -> None:
    """MyHDL lists these in a set's order, which changes from run to run."""
    names = {id(signal): name for name, signal in process.sigdict.items()}
    if hasattr(process, "sigregs"):
        process.sigregs.sort(key=lambda signal: names[id(signal)])
    elif hasattr(process, "senslist"):
        process.senslist = sorted(process.senslist, key=lambda signal: names.get(id(signal), ""))


def _is_memory(instance: Logic, local: str) -> bool:
    return local in instance.memdict and instance.memdict[local]._used


def _signals_in(name: str, value: Any) -> Iterator[tuple[str, Sig]]:
    if isinstance(value, SignalType):
        yield name, value
    elif isinstance(value, Bundle | Clock):
        for attribute, member in vars(value).items():
            yield from _signals_in(f"{name}_{attribute}", member)
    elif isinstance(value, list):
        separator = "_" * name[-1].isdigit()
        for index, member in enumerate(value):
            yield from _signals_in(f"{name}{separator}{index}", member)
