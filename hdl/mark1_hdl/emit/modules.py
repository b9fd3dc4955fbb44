"""Writes one module: its comment, ports and declarations, and then its logic."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from string import Template
from typing import Any

from myhdl import EnumItemType

from mark1_hdl.emit.copies import copies_in
from mark1_hdl.emit.expressions import Speller, bits_of, literal
from mark1_hdl.emit.hierarchy import Instance, Module, Process, sources_in
from mark1_hdl.emit.layout import commented, lay_out
from mark1_hdl.emit.naming import name_signals
from mark1_hdl.emit.patches import state_of
from mark1_hdl.emit.processes import ProcessWriter
from mark1_hdl.parts.ram import Array
from mark1_hdl.parts.signals import Bit, Signed

NAME = "\0"
"""Stands for the module's own name in its text, so that equal modules can be found."""

Attributes = Mapping[str, Sequence[str]]
"""The lines that stand before a port's declaration, by its name."""

_MEANING = re.compile(r"^([a-z_0-9]+): (.+)\n?", re.MULTILINE)


class WiringError(Exception):
    """A block is wrong: a signal has no driver or two, or a port has no meaning."""


def module_text(
    module: Module, module_names: dict[Module, str], is_top: bool, attributes: Attributes
) -> str:
    return _ModuleWriter(module, module_names, is_top).text(attributes)


def ports_of(module: Module, is_top: bool = False) -> list[Any]:
    """The signals that cross its boundary. The top keeps even those that it has no use for."""
    return [
        signal
        for key, signal in {id(signal): signal for _, signal in module.ports}.items()
        if is_top or key in module.outputs or (key in module.live and key not in module.drivers)
    ]


def _definition(ports: list[tuple[str, str]], inside: str) -> str:
    return f"module {NAME} (\n{commented(ports, '    ')}\n);\n\n{inside}\n\nendmodule\n"


class _ModuleWriter:
    def __init__(self, module: Module, module_names: dict[Module, str], is_top: bool) -> None:
        self._module, self._module_names, self._is_top = module, module_names, is_top
        self._ports = ports_of(module, is_top)
        self._signals = module.live | {id(signal): signal for signal in self._ports}
        for part in module.parts:  # An output that this instance leaves unread needs a wire too.
            for port in part.module.outputs if isinstance(part, Instance) else ():
                self._signals[id(part.connections[port])] = part.connections[port]  # type: ignore[union-attr]
        copies = copies_in(module)
        self._names = name_signals(module.ports, module.blocks, self._signals, copies)
        self._signals = {key: s for key, s in self._signals.items() if key not in copies}
        for instance in (part for part in module.parts if isinstance(part, Instance)):
            for port in instance.module.outputs:  # No variable may hold a wire that is left unread.
                name = f"{instance.name.removeprefix('u_')}_{instance.module.names[port]}"
                self._names.setdefault(id(instance.connections[port]), name)
        module.names = self._names
        statements = [statement for process in module.processes for statement in process.statements]
        states = {
            id(s): state_of(s) for s in sources_in(*statements) if isinstance(s, EnumItemType)
        }
        self._states = sorted(states.values())
        self._names |= {key: state.name for key, state in states.items()}
        self._meanings = dict(_MEANING.findall(module.docstring))
        self._speller = Speller(self._names)
        self._processes = ProcessWriter(module, self._speller, copies)

    def text(self, attributes: Attributes) -> str:
        self._check_drivers()
        logic = [
            paragraph
            for part in self._module.parts
            for paragraph in (
                self._processes.paragraphs(part)
                if isinstance(part, Process)
                else [self._instance(part)]
            )
        ]
        ends = [","] * (len(self._ports) - 1) + [""]
        ports = [
            (self._port(p) + end, self._meaning(p))
            for p, end in zip(self._ports, ends, strict=True)
        ]
        if not self._is_top and (bare := [port for port, meaning in ports if not meaning]):
            raise WiringError(f"{self._module.kind}: no meaning is given for {bare}")
        about = _MEANING.sub("", self._module.docstring).strip()
        comment = "".join(f"// {line}".rstrip() + "\n" for line in about.splitlines())
        inside = lay_out([self._state_names(), self._declarations(), *logic, self._unread_bits()])
        marked = []
        for signal, port in zip(self._ports, ports, strict=True):
            marked += [*((line, "") for line in attributes.get(self._names[id(signal)], ())), port]
        definition = _definition(marked, inside)
        if cell := self._module.vendor_cell:
            wires = [(port.replace(" reg ", " wire", 1), meaning) for port, meaning in ports]
            for_synthesis = _definition(wires, lay_out([Template(cell).substitute(self._pins())]))
            definition = f"`ifdef SYNTHESIS\n{for_synthesis}`else\n{definition}`endif\n"
        return comment + definition

    def _pins(self) -> dict[str, str]:
        """What stands for each port in the text: its name, or its value if that is constant."""
        return {
            name: self._names.get(id(signal)) or literal(int(signal), len(signal))
            for name, signal in self._module.ports
            if id(signal) in self._names or self._module.constant(signal) is not None
        }

    def _check_drivers(self) -> None:
        for key in self._module.live:
            count = len(self._module.drivers.get(key, ()))
            if count > 1 or (count == 0 and key not in self._module.port_ids):
                raise WiringError(f"{self._module.kind}: {self._names[key]} has {count} drivers")

    def _port(self, signal: Any) -> str:
        direction = "output" if id(signal) in self._module.outputs else "input "
        return f"{direction} {self._declared(signal)}"

    def _declared(self, signal: Any) -> str:
        model = signal[0] if isinstance(signal, Array) else signal
        kind = "reg " if id(signal) in self._processes.registers else "wire"
        sign = " signed" if isinstance(model, Signed) else ""
        width = "" if isinstance(model, Bit) else f" [{len(model) - 1}:0]"
        text = f"{kind}{sign}{width} {self._names[id(signal)]}"
        if isinstance(signal, Array):
            attributes = f"(* {signal.attributes} *) " if signal.attributes else ""
            return f"{attributes}{text} [0:{len(signal) - 1}]"
        powers_up = getattr(signal, "powers_up_at_zero", False) and kind != "wire"
        return f"{text} = {literal(0, len(signal))}" if powers_up else text

    def _meaning(self, signal: Any) -> str:
        name = self._names[id(signal)]
        of_list = re.sub(r"_\d+$", "s", name)
        return (
            self._meanings.get(name)
            or self._meanings.get(of_list)
            or getattr(signal, "meaning", "")
        )

    def _state_names(self) -> str:
        return "\n".join(
            f"localparam [{bits - 1}:0] {name} = {literal(code, bits)};"
            for code, name, bits in self._states
        )

    def _declarations(self) -> str:
        hidden = self._signals.keys() - set(map(id, self._ports))
        inner = [self._signals[key] for key in self._names if key in hidden]
        return commented(
            [(f"{self._declared(signal)};", self._meaning(signal)) for signal in inner]
        )

    def _instance(self, instance: Instance) -> str:
        lines = []
        for port in ports_of(instance.module):
            wire = instance.connections[id(port)]
            if id(port) in instance.module.outputs:
                connected = self._names[id(wire)]
            elif (value := self._module.constant(wire)) is not None:
                connected = literal(value, len(wire))
            else:
                connected = self._names[id(wire)]
                self._speller.read[connected] = -1
            lines.append(f"    .{instance.module.names[id(port)]}({connected})")
        connections = ",\n".join(lines)
        return f"{self._module_names[instance.module]} {instance.name} (\n{connections}\n);"

    def _unread_bits(self) -> str:
        """Names them in one statement, as linters like it done."""
        unread = [
            bits
            for key in self._names
            if key not in self._module.outputs and not isinstance(self._signals.get(key, []), list)
            for bits in self._unread(self._signals[key])
        ]
        if not unread:
            return ""
        return (
            "`ifdef VERILATOR  // These bits are left unread on purpose.\n"
            f"wire unused = &{{1'b0, {', '.join(unread)}}};\n`endif"
        )

    def _unread(self, signal: Any) -> Iterator[str]:
        mask, whole = self._speller.read[self._names[id(signal)]], (1 << len(signal)) - 1
        places = () if mask & whole == whole else range(len(signal))
        for is_read, run in groupby(places, lambda place: mask >> place & 1):
            if not is_read:
                low, *others = run
                yield bits_of(self._names[id(signal)], signal, low, 1 + len(others))
