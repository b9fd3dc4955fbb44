"""Which bits of a design are read, from MyHDL's analysis of its processes."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from myhdl import SignalType

from mark1_hdl.parts.signals import Sig

Tree = Any
"""A process's syntax tree, as MyHDL has annotated it, or a comment."""

EVERY_BIT = -1


def prune(trees: list[Tree], signals: list[Sig], memories: list[Any], ports: list[Sig]) -> str:
    """Drop the processes that nothing depends on: a general block may offer more than is needed.

    Returns a statement that names the bits that are still unread, as linters like it done.
    """
    processes = [tree for tree in trees if isinstance(tree, ast.AST)]
    drivers = defaultdict(list)
    for tree in processes:
        for target in _targets(tree):
            drivers[id(target)].append(tree)

    read: dict[int, int] = defaultdict(int)
    live: set[int] = set()
    waiting = [(port, EVERY_BIT) for port in ports if port._driven]
    while waiting:
        source, mask = waiting.pop()
        if id(source) not in read:
            parts = source if isinstance(source, list) else getattr(source, "_sigargs", ())
            waiting += [(part, EVERY_BIT) for part in parts]
            for tree in drivers[id(source)]:
                if id(tree) not in live:
                    live.add(id(tree))
                    waiting += _reads(tree)
        read[id(source)] |= mask

    trees[:] = [tree for tree in trees if id(tree) in live or not isinstance(tree, ast.AST)]
    kept = {id(target) for tree in processes if id(tree) in live for target in _targets(tree)}
    outside = set(map(id, ports))
    kept |= read.keys() | outside
    signals[:] = [signal for signal in signals if id(signal) in kept]
    memories[:] = [memory for memory in memories if id(memory.mem) in kept]
    declared = [s for s in signals if (s._used and not s._inList) or id(s) in outside]
    unread = [bits for signal in declared for bits in _unread(signal, read.get(id(signal), 0))]
    if not unread:
        return ""
    names = "".join(f"    {bits},\n" for bits in unread)
    return (
        "// These bits are left unread on purpose.\n"
        f"`ifdef VERILATOR\nwire unused_bits = &{{\n{names}    1'b0\n}};\n`endif\n\n"
    )


def constant_in(tree: Tree, node: ast.expr) -> int | None:
    """The value of an expression of integers, or None if there is a signal or variable in it."""
    names = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
    if any(name in tree.vardict or not isinstance(tree.symdict.get(name), int) for name in names):
        return None
    expression = compile(ast.fix_missing_locations(ast.Expression(node)), "", "eval")
    return int(eval(expression, {name: tree.symdict[name] for name in names}))


def _targets(tree: Tree) -> list[Any]:
    return [tree.symdict[name] for name in (*tree.outputs, *tree.outmems)]


def _reads(tree: Tree) -> Iterator[tuple[Any, int]]:
    """Each signal or memory that the process reads, with a mask of the bits."""
    for clock in (
        *(getattr(edge, "sig", None) for edge in tree.senslist),
        getattr(tree, "reset", None),
    ):
        if clock is not None:
            yield clock, EVERY_BIT
    masks: dict[int, int] = {}
    for node in ast.walk(tree.body[0]):
        match node:
            case ast.FunctionDef():
                masks |= {id(n): 0 for line in node.decorator_list for n in ast.walk(line)}
            case ast.Attribute(value=ast.Subscript(value=base) | base, attr="next"):
                masks[id(base)] = 0
            case ast.Subscript(value=base, slice=place) if id(base) not in masks:
                masks[id(base)] = _mask(tree, place)
            case ast.Name(id=name) if name not in tree.vardict and masks.get(id(node)) != 0:
                if isinstance(source := tree.symdict.get(name), SignalType | list):
                    yield source, masks.get(id(node), EVERY_BIT)


def _mask(tree: Tree, place: ast.expr) -> int:
    if not isinstance(place, ast.Slice):
        index = constant_in(tree, place)
        return EVERY_BIT if index is None else 1 << index
    high, low = (constant_in(tree, end) if end else None for end in (place.lower, place.upper))
    return (EVERY_BIT if high is None else (1 << high) - 1) & EVERY_BIT << (low or 0)


def _unread(signal: Sig, mask: int) -> Iterator[str]:
    for is_read, run in groupby(range(len(signal)), lambda place: mask >> place & 1):
        places = list(run)
        if len(places) == len(signal) and not is_read:
            yield signal._name
        elif not is_read:
            yield f"{signal._name}[{places[-1]}:{places[0]}]"
