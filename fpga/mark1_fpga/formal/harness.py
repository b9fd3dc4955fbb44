"""Wraps a generated module, as it is, in the assumptions and assertions of one template."""

from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from mark1_fpga.formal.netlist import Netlist
from mark1_hdl import Schedule, to_verilog

_TEMPLATES = Environment(
    loader=PackageLoader("mark1_fpga.formal"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


_TEMPLATES.filters["int_bits"] = int.bit_length


def literal(value: int) -> str:
    """A signed constant of any size. Verilog would cut a bare one to 32 bits."""
    return f"({'-' * (value < 0)}{abs(value).bit_length() + 1}'sd{abs(value)})"


@dataclass
class Taps:
    """A template's way into the module. Any wire that the template leaves undriven is free."""

    netlist: Netlist
    watched: dict[str, None] = field(default_factory=dict)
    severed: dict[str, None] = field(default_factory=dict)

    def watch(self, name: str) -> str:
        """The value that the circuit gives this signal."""
        if self.netlist.known(name) not in self.netlist.ports:
            self.watched[name] = None
        return name

    def cut(self, name: str) -> str:
        """The value that the signal's readers get in its place."""
        if self.netlist.ports.get(name) == "in":
            return name
        self.severed[self.watch(name)] = None
        return f"{name}__cut"


@dataclass(frozen=True)
class Harness:
    netlist: Netlist
    verilog: str
    watched: list[str]
    severed: list[str]


def harness(netlist: Netlist, template: str, **values: Any) -> Harness:
    taps, machine = Taps(netlist), netlist.machine
    body = _TEMPLATES.get_template(f"{template}.v.j2").render(
        machine=machine,
        schedule=Schedule.of(machine),
        netlist=netlist,
        literal=literal,
        to_verilog=to_verilog,
        watch=taps.watch,
        cut=taps.cut,
        peek=lambda name: taps.watch(netlist.in_core(name)),
        poke=lambda name: taps.cut(netlist.in_core(name)),
        **values,
    )
    verilog = _TEMPLATES.get_template("harness.v.j2").render(netlist=netlist, taps=taps, body=body)
    return Harness(netlist, verilog, list(taps.watched), list(taps.severed))
