"""Which of a core's ports a user's module must have, and what the others add to the check."""

from dataclasses import dataclass

from mark1_golden import Machine
from mark1_hdl import Port, top_ports
from mark1_hdl.ports import MINIMAL_PORTS, with_all_ports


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


def least_ports(machine: Machine) -> list[Port]:
    """The ports that a module must have. With a bus, a trainer or --serial, that is all of them."""
    ports = top_ports(machine)
    if machine.has_bus or machine.memory or machine.serial:
        return ports
    return [port for port in ports if port.name in MINIMAL_PORTS]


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
