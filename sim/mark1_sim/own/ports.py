"""Which of a core's ports a user's module must have, and what the others add to the check."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mark1_golden import Machine
from mark1_hdl import Port, top_ports
from mark1_hdl.ports import MINIMAL_PORTS, with_all_ports
from mark1_sim.bench.job import PortError

DIRECTIONS = {"in": "an input", "out": "an output"}


class DeclaredPort(NamedTuple):
    direction: str
    """in, out, inout or ref."""
    bits: int
    """0 for a port that is no vector of bits, such as an unpacked array or an interface."""


class Module(NamedTuple):
    name: str
    ports: dict[str, DeclaredPort]


@dataclass(frozen=True)
class Extra:
    """Something that the bench checks only if the module has all these ports."""

    subject: str
    ports: tuple[str, ...]
    needs: tuple[str, ...] = ()
    """Other ports, without which these mean nothing."""


_READING = ("weight_valid", "weight_ready", "weight_index", "weight_rdata")
EXTRAS = (
    Extra("the sums", ("result_sums",)),
    Extra("the sums", ("sum_valid", "sum_value")),
    Extra("which samples update", ("result_updated",)),
    Extra("answering without learning", ("sample_learn",)),
    Extra("holding a result back", ("sample_ready", "result_ready")),
    Extra("the weights read back", _READING, ("weight_unit", "weight_vector")),
    Extra("loading weights", ("weight_write", "weight_wdata"), _READING),
    Extra("the weights after each update", ("trace_valid", "trace_weights")),
    Extra("the count of updates", ("update_count",)),
    Extra("the count of saturations", ("saturation_count",)),
)
USEFUL_ALONE = ("sample_ready", "result_ready")


def least_ports(machine: Machine) -> list[Port]:
    """A bus or a trainer is of no use in part, so such a core needs every port. So does a serial
    core: with fewer, a module is checked as any other with one lane."""
    ports = top_ports(machine)
    if machine.has_bus or machine.memory or machine.serial:
        return ports
    return [port for port in ports if port.name in MINIMAL_PORTS]


def absent_ports(machine: Machine, module: Module) -> frozenset[str]:
    """The core's ports that the module may lack and does. Raises if any other is amiss."""
    expected = {port.name: port for port in top_ports(machine)}
    faults = [*_missing(machine, module, expected.keys()), *_misshapen(machine, module, expected)]
    if not faults:
        return frozenset(expected.keys() - module.ports.keys())
    least = least_ports(machine)
    shown = [port for port in expected.values() if port in least or port.name in module.ports]
    lines = [f"the ports of module {module.name} do not fit this core:"]
    lines += [f"  {fault}" for fault in faults]
    if unknown := [name for name in module.ports if name not in expected]:
        lines.append(f"  the core has nothing named {', '.join(unknown)}")
    lines.append("With this data and these options, they should be:")
    lines += [f"  {declaration(port):<32}// {port.meaning}" for port in shown]
    lines.append("mark1 generate --skeleton writes such a module to fill in.")
    raise PortError("\n".join(lines))


def declaration(port: Port) -> str:
    width = f"[{port.bits - 1}:0] " if port.bits and port.bits > 1 else ""
    return f"{port.direction + 'put':<6} {width}{port.name}"


def extras_of(machine: Machine) -> list[Extra]:
    names = {port.name for port in top_ports(with_all_ports(machine))}
    return [extra for extra in EXTRAS if extra.ports[0] in names]


def compared(machine: Machine, absent: frozenset[str]) -> tuple[str, ...]:
    if machine.has_bus:
        return ("all that its bus carries",)
    present = (extra.subject for extra in extras_of(machine) if absent.isdisjoint(extra.ports))
    return ("the answers", *present)


def not_compared(machine: Machine, absent: frozenset[str]) -> list[str]:
    return [
        f"{extra.subject} (no {lacking[0]})"
        for extra in extras_of(machine)
        if (lacking := [name for name in extra.ports if name in absent])
    ]


def _missing(machine: Machine, module: Module, expected: Collection[str]) -> Iterator[str]:
    reasons = dict.fromkeys((port.name for port in least_ports(machine)), "")
    for extra in extras_of(machine):
        used = [name for name in extra.ports if name in module.ports and name not in USEFUL_ALONE]
        for name in (*extra.ports, *extra.needs) if used else ():
            if name in expected and (name != "weight_unit" or machine.units > 1):
                reasons.setdefault(name, f", and {used[0]} needs it")
    return (f"{name} is missing{why}" for name, why in reasons.items() if name not in module.ports)


def _misshapen(machine: Machine, module: Module, expected: dict[str, Port]) -> Iterator[str]:
    for name, declared in module.ports.items():
        if not (port := expected.get(name)):
            continue
        if declared.direction != port.direction:
            yield f"{name} should be {DIRECTIONS[port.direction]}"
        elif not declared.bits:
            yield f"{name} should be a plain vector of bits"
        elif declared.bits != (port.bits or 1):
            widths = f"has a width of {declared.bits}, and should have {port.bits or 1}"
            yield f"{name} {widths}{_option_for(machine, name, declared)}"


def _option_for(machine: Machine, name: str, declared: DeclaredPort) -> str:
    """The option that would give the core a sample port as wide as the module's."""
    if name != "sample_data" or machine.layers:
        return ""
    lanes, spare = divmod(declared.bits, machine.sensor_format.bits)
    if not spare and lanes <= machine.sensors:
        return f". If it takes {lanes} of the inputs in each clock, give --lanes {lanes}"
    bits, spare = divmod(declared.bits, machine.port_lanes)
    return "" if spare else f". If each input has {bits} bits, give --input-bits {bits}"
