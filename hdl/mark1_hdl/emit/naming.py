"""Names signals after the Python variables that hold them, the same on every run."""

import ast
import inspect
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from types import CodeType
from typing import Any

from myhdl import SignalType

from mark1_hdl.emit.identifiers import RESERVED
from mark1_hdl.emit.patches import is_block, local_variables
from mark1_hdl.emit.source import definition_of
from mark1_hdl.parts.ram import Array
from mark1_hdl.parts.signals import Bundle, Logic

Named = tuple[str, Any]

UNNAMED = {"io", "context", "clock", "flow", "tags", "inner", "store"}
"""Bundles whose members need no prefix: `io.sample.tags.label` is `sample_label`."""


def members(name: str, value: Any) -> Iterator[Named]:
    """Each signal and array within a value. `products[3]` is `product_3`."""
    if isinstance(value, SignalType | Array):
        yield name, value
    elif isinstance(value, Bundle | dict):
        stem = "_".join(word for word in name.split("_") if word not in UNNAMED)
        for key, member in (vars(value) if isinstance(value, Bundle) else value).items():
            if isinstance(key, str):
                yield from members(f"{stem}_{key}".strip("_"), member)
    elif isinstance(value, list | tuple) and not (value and isinstance(value[0], int)):
        for index, member in enumerate(value):
            yield from members(f"{singular(name)}_{index}", member)


def singular(name: str) -> str:
    return f"{name[:-3]}y" if name.endswith("ies") else name.removesuffix("s")


def arguments_of(instance: Logic) -> dict[str, Any]:
    bound = inspect.signature(instance.func).bind(*instance.args, **instance.kwargs)
    return dict(bound.arguments)


def variables_of(instance: Logic) -> Iterator[Named]:
    """The signals that a block's variables hold, in the order of its source."""
    known = local_variables(instance)
    for variable in _variables(inspect.unwrap(instance.func).__code__):
        if variable in known:
            yield from members(variable, known[variable])


def name_signals(
    ports: list[Named], blocks: list[Logic], used: Collection[int], copies: dict[int, Any]
) -> dict[int, str]:
    """By id, for one module. `blocks` are the module itself and then those written within it.

    A signal of an inner block gets that block's name in front if its own would be ambiguous.
    Each of the `copies` gets its original's name.
    """
    used = {key for key in used if key not in copies}
    found: dict[int, tuple[str, str, Any]] = {}
    for name, signal in ports:
        found.setdefault(id(signal), (name, "", signal))
    helpers: dict[int, Any] = {}  # Each of these is named after another signal.
    for prefix, instance in zip(["", *numbered(blocks)[1:]], blocks, strict=True):
        for name, signal in variables_of(instance):
            if getattr(signal, "named_after", None) is None:
                found.setdefault(id(signal), (name, prefix, signal))
            elif id(signal) in used and id(signal) not in found:
                helpers[id(signal)] = signal
    shared = Counter(name for key, (name, _, _) in found.items() if key in used)
    names: dict[int, str] = {}
    taken = set(RESERVED)

    def name_of(signal: Any) -> str:
        signal = copies.get(id(signal), signal)
        if id(signal) in names:
            return names[id(signal)]
        if id(signal) not in found:
            base, suffix = signal.named_after
            return f"{name_of(base)}{suffix}"
        name, prefix, _ = found[id(signal)]
        return f"{prefix}_{name}" if prefix and (shared[name] > 1 or name in RESERVED) else name

    for signal in (*(entry[2] for key, entry in found.items() if key in used), *helpers.values()):
        name = stem = name_of(signal)
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}_{number}"
        names[id(signal)] = name
        taken.add(name)
    return names | {key: names[id(original)] for key, original in copies.items()}


def numbered(instances: list[Logic]) -> list[str]:
    """Each one's block's name, with a number where there are several of a kind."""
    kinds = [instance.func.__name__ for instance in instances]
    totals, seen, names = Counter(kinds), Counter[str](), []
    for kind in kinds:
        names.append(f"{kind}_{seen[kind]}" if totals[kind] > 1 else kind)
        seen[kind] += 1
    return names


def name_for_tracing(instance: Logic) -> None:
    """Gives MyHDL's own waveforms the same scopes and names on every run."""
    instance.subs = [sub.subs[0] if is_module(sub) else sub for sub in instance.subs]
    signals = dict(variables_of(instance))
    instance.sigdict = {n: s for n, s in signals.items() if isinstance(s, SignalType)}
    instance.memdict = {}
    children = [sub for sub in instance.subs if is_block(sub)]
    for child, name in zip(children, numbered(children), strict=True):
        child.name = name
        name_for_tracing(child)


def is_module(part: Logic) -> bool:
    return is_block(part) and hasattr(part.func, "body")


@cache
def _variables(code: CodeType) -> list[str]:
    """A frame's own order, and what it shows, vary with the version of Python."""

    def bound(node: ast.AST) -> Iterator[str]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.arg):
                yield child.arg
            elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                yield child.id
            elif not isinstance(child, ast.FunctionDef | ast.comprehension):
                yield from bound(child)

    return list(dict.fromkeys(bound(definition_of(code))))
