"""A checksum of all that decides a machine's results, by which a host knows its core."""

import zlib
from dataclasses import fields
from typing import Any

from mark1_golden.machine import Machine


def fingerprint(machine: Machine) -> int:
    """Built cores hold this, so a new field must not change it: defaults are left out."""
    return _checksum(machine, machine.rule.fingerprinted() | _start(machine))


def earlier_fingerprint(machine: Machine) -> int:
    """The fingerprint that this core had under its rule's earlier revision, as in old states."""
    return _checksum(machine, machine.rule.fingerprinted_earlier() | _start(machine))


def settings_fingerprint(machine: Machine) -> int:
    """Leaves out all that can be loaded. Two cores that agree in it can take each other's state."""
    if not machine.learns:
        return fingerprint(machine)
    return _checksum(machine, machine.rule.built_in(machine) | {"init": None})


def _start(machine: Machine) -> dict[str, Any]:
    return {"init": machine.initial_weights, "kept": machine.initial_kept}


def _checksum(machine: Machine, more: dict[str, Any]) -> int:
    shape_of_circuit = {"lanes", "pipeline", "family", "bus", "stream_bits", "minimal", "serial"}
    ignored = {"rule", "layers", *shape_of_circuit}
    if not (machine.memory and machine.shuffles):  # then the host chooses the order
        ignored |= {"reshuffle", "seed"}
    facts = {
        field.name: value
        for field in fields(machine)
        if field.name not in ignored and (value := getattr(machine, field.name)) != field.default
    }
    facts |= {layer.role: layer for layer in machine.layers}
    return zlib.crc32(repr(sorted((facts | more).items())).encode())
