"""A template's way into a core: the signals that its blocks publish, as wires of the harness."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from mark1_golden import Machine, ToolError
from mark1_hdl import top_ports
from mark1_hdl.emit.probes import Probe, Scope


class Taps:
    """Notes what a template uses of one top module. A wire that it leaves undriven is free."""

    def __init__(self, machine: Machine, module: str, prefix: str = "") -> None:
        self.module, self.prefix = module, prefix
        self.ports = {port.name: port for port in top_ports(machine)}
        self.wires: dict[str, Probe] = {}
        """What the harness must declare, beside the ports."""
        self.watched: dict[str, str] = {}
        self.severed: dict[str, str] = {}
        """These two give the harness's wire for a name in the flattened module."""
        self.arrays: set[str] = set()


@dataclass(frozen=True)
class Tap:
    """A signal. Written into a template, it is the value that its driver gives it."""

    probe: Probe
    taps: Taps

    def __getattr__(self, name: str) -> Any:
        return getattr(self.probe, name)

    def __str__(self) -> str:
        probe, taps = self.probe, self.taps
        if probe.constant is not None:
            base = "sd" if probe.signed else "d"
            return f"{probe.bits}'{base}{probe.constant % (1 << probe.bits)}"
        if not probe.exists:
            raise ToolError(f"the proofs need a signal that {probe.module.kind} does not have")
        if probe.name in taps.ports:
            return taps.prefix + probe.name
        return taps.watched.setdefault(probe.name, self._declare(self.label))

    @property
    def has_value(self) -> bool:
        """The Verilog leaves out a signal that nothing reads, and so it needs no invariant."""
        return self.probe.exists or self.probe.constant is not None

    @property
    def label(self) -> str:
        """Its hierarchical name, as part of an identifier."""
        return "__".join(part.removeprefix("u_") for part in self.probe.name.split("."))

    @property
    def cut(self) -> str:
        """The value that all its readers get in its place. A constant stays what it is."""
        probe, taps = self.probe, self.taps
        if probe.constant is not None:
            return str(self)
        if not probe.exists:
            return self._declare(f"unread_{len(taps.wires)}")
        if probe.name in taps.ports and taps.ports[probe.name].direction == "in":
            return str(self)
        return taps.severed.setdefault(probe.name, self._declare(f"{self.label}_cut"))

    @property
    def as_read(self) -> str:
        """The value that its readers get, whether or not the template has cut it so far."""
        is_cut = self.probe.exists and self.probe.name in self.taps.severed
        return self.cut if is_cut else str(self)

    def driven_by(self, value: str) -> str:
        """The statement that gives its readers this value."""
        return f"assign {self.cut} = {value};" if self.probe.constant is None else ""

    def history(self, stages: int) -> list["Tap"]:
        """The signal that becomes this one through so many registers, and then each of those.

        It only finds signals for assertions to name, so a wrong guess cannot make a proof.
        """
        if not stages:
            return [self]
        return [*Tap(self.probe.earlier(), self.taps).history(stages - 1), self]

    @property
    def words(self) -> list[str]:
        """Of an array."""
        name, taps = self.probe.name, self.taps
        taps.arrays.add(name)
        return [
            taps.watched.setdefault(f"{name}[{i}]", self._declare(f"{self.label}_{i}"))
            for i in range(self.probe.depth or 0)
        ]

    def _declare(self, name: str) -> str:
        wire = f"{self.taps.prefix}dut_{name}"
        self.taps.wires[wire] = self.probe
        return wire


class Block:
    """`block.name` is what it publishes under that role, or else the first such block within it."""

    def __init__(self, scope: Scope, taps: Taps) -> None:
        self._scope, self._taps = scope, taps
        self._found: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._found:
            try:
                self._found[name] = self._tapped(self._scope[name])
            except KeyError:
                self._found[name] = self.find(name)[0]
        return self._found[name]

    def find(self, kind: str) -> list["Block"]:
        return [Block(scope, self._taps) for scope in self._scope.find(kind)]

    @property
    def shape(self) -> object:
        """The same for instances of one Verilog module with the same constants at their ports."""
        return id(self._scope.module), *(probe.constant for probe in self._scope.inputs)

    @property
    def inputs(self) -> list[Tap]:
        return [Tap(probe, self._taps) for probe in self._scope.inputs]

    @property
    def pins(self) -> dict[str, Tap]:
        """Its inputs by name, as they arrive inside the instance and not as they are driven."""
        module, path = self._scope.module, self._scope.path
        pins = [Probe(p, module, path) for _, p in module.ports if id(p) not in module.drivers]
        return {module.names[id(pin.signal)]: Tap(pin, self._taps) for pin in pins if pin.exists}

    def _tapped(self, value: Any) -> Any:
        if isinstance(value, SimpleNamespace):
            return SimpleNamespace(**{k: self._tapped(v) for k, v in vars(value).items()})
        if isinstance(value, list):
            return [self._tapped(member) for member in value]
        return Tap(value, self._taps) if isinstance(value, Probe) else value


def taps_in(value: Any) -> Iterator[Tap]:
    """Each signal of a bundle or a list, unless the core lacks it or it is a constant."""
    if isinstance(value, SimpleNamespace | list | tuple):
        for member in vars(value).values() if isinstance(value, SimpleNamespace) else value:
            yield from taps_in(member)
    elif value.exists:
        yield value


def free(*values: Any) -> str:
    """Cuts these signals, so that their readers may get any value."""
    return "// Free: " + ", ".join(tap.cut for tap in taps_in(values))
