"""Finds the signals that blocks publish with `probes`, in the Verilog that was written."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from myhdl import SignalType

from mark1_hdl.emit.bounds import source_of
from mark1_hdl.emit.hierarchy import Instance, Module, assignments_in, sources_in
from mark1_hdl.emit.naming import arguments_of, is_module, members
from mark1_hdl.emit.patches import is_block
from mark1_hdl.emit.simplify import target_of
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.ram import Array
from mark1_hdl.parts.signals import Bundle, Logic, Signed

Path = tuple[tuple[Module, Instance], ...]
"""From the top down: each module, and its instance that leads on."""


@dataclass(frozen=True, eq=False)
class Probe:
    """A signal or an array, in the module that drives it."""

    signal: Any
    module: Module
    path: Path

    @property
    def constant(self) -> int | None:
        return self.module.constant(self.signal)

    @property
    def exists(self) -> bool:
        """A constant, or a signal that nothing reads, is not in the Verilog."""
        is_placed = all(instance in outer.parts for outer, instance in self.path)
        return is_placed and id(self.signal) in self.module.names and self.constant is None

    @property
    def name(self) -> str:
        """Its hierarchical name below the top module."""
        scopes = (instance.name for _, instance in self.path)
        return ".".join([*scopes, self.module.names[id(self.signal)]])

    @property
    def bits(self) -> int:
        return len(self._word)

    @property
    def signed(self) -> bool:
        return isinstance(self._word, Signed)

    @property
    def depth(self) -> int | None:
        """The words of an array."""
        return len(self.signal) if isinstance(self.signal, Array) else None

    def earlier(self) -> "Probe":
        """Of a pipeline register, or a copy of one: the signal that it takes."""
        if self.constant is not None:
            return self
        (process,) = self.module.drivers[id(self.signal)]
        assert not isinstance(process, Instance)
        *_, value = (
            statement.value
            for statement in assignments_in(process.statements)
            if source_of(target_of(statement)) is self.signal
        )
        first = value.values[0] if isinstance(value, ast.BoolOp) else value
        source = _probe(next(sources_in(first)), self.module, self.path)
        return source.earlier() if process.clock is None else source

    @property
    def _word(self) -> Any:
        return self.signal[0] if isinstance(self.signal, Array) else self.signal


@dataclass(frozen=True, eq=False)
class Scope:
    """One instance of a block. `scope[role]` is what it published or was passed, as probes."""

    block: Logic
    module: Module
    path: Path = ()

    def __getitem__(self, role: str) -> Any:
        ports = {k: v for k, v in arguments_of(self.block).items() if any(members(k, v))}
        return self._view((ports | _roles(self.block))[role])

    @property
    def inputs(self) -> list[Probe]:
        """Of the module that it is, or is written out in."""
        ports = [port for _, port in self.module.ports if id(port) not in self.module.drivers]
        return [_probe(port, self.module, self.path) for port in ports]

    def find(self, kind: str) -> list["Scope"]:
        """Every instance of the block of this name, from here down, in the order of the source."""
        return list(self._walk(kind))

    def _walk(self, kind: str) -> Iterator["Scope"]:
        if self.block.func.__name__ == kind:
            yield self
        for part in filter(is_block, self.block.subs):
            if instance := self.module.instances.get(id(part)):
                path = (*self.path, (self.module, instance))
                yield from Scope(instance.module.body, instance.module, path)._walk(kind)
            else:
                yield from Scope(part, self.module, self.path)._walk(kind)

    def _view(self, value: Any) -> Any:
        if isinstance(value, SignalType | Array):
            return _probe(value, self.module, self.path)
        if isinstance(value, Bundle):
            return SimpleNamespace(**self._view(vars(value)))
        if isinstance(value, dict):
            return {name: self._view(member) for name, member in value.items()}
        return (
            [self._view(member) for member in value] if isinstance(value, list | tuple) else value
        )


def published(block: Logic, kind: str) -> list[dict[str, Any]]:
    """For a circuit in MyHDL's simulator: the signals of each block of this name, by role."""
    own = [_roles(block)] if block.func.__name__ == kind and not is_module(block) else []
    return own + [roles for part in filter(is_block, block.subs) for roles in published(part, kind)]


def _roles(block: Logic) -> dict[str, Any]:
    """A block's own come before those of the blocks that are written out within it."""
    roles: dict[str, Any] = {}
    parts = [part for part in block.subs if is_block(part) and not is_module(part)]
    for part in sorted(parts, key=_is_probes):
        roles |= part.kwargs if _is_probes(part) else _roles(part)
    return roles


def _is_probes(part: Logic) -> bool:
    return part.func is probes.func  # type: ignore[attr-defined]


def _probe(signal: Any, module: Module, path: Path) -> Probe:
    """Follows ports, out and then in, to the signal's driver."""
    while path and id(signal) in module.port_ids and id(signal) not in module.drivers:
        (module, instance), path = path[-1], path[:-1]
        signal = instance.connections[id(signal)]
    while isinstance(driver := module.drivers.get(id(signal), [None])[0], Instance):
        path = (*path, (module, driver))
        module, signal = driver.module, driver.port_for(signal)
    return Probe(signal, module, path)
