"""What is claimed of a serial core. Induction proves each template, at the user's own size."""

from collections.abc import Iterator
from dataclasses import replace

from mark1_fpga.formal.claims import Property, about, about_labels
from mark1_golden import Machine
from mark1_golden.machine import BUSES
from mark1_hdl.serial.control import updates_in_pairs

ORDER = ("serial/order",)
DATA = (*ORDER, "serial/data")
WEIGHTS = "weights change only by a load between samples, or by an update after their unit's sum"
SCOPE = "the core alone, with models of its memories"
PLAIN = "each sum, answer and update is that of the plain blocks"


def serial_properties(machine: Machine) -> Iterator[Property]:
    return (replace(claim, scope=SCOPE) for claim in _claims(machine))


def _claims(machine: Machine) -> Iterator[Property]:
    constant = "" if machine.learns else "the weights are constants"
    weights, decision = (*ORDER, "serial/weights"), (*DATA, "serial/decision")
    kept = ["serial/kept"] if machine.rule.register_map else []
    steps = (*decision, "serial/steps")
    yield about(machine, "overflow", *DATA, "serial/overflow")
    yield about(machine, "saturation", "saturation", absent=constant)
    yield replace(about(machine, "weights", *weights, absent=constant), claim=WEIGHTS)
    yield about(machine, "order", *ORDER)
    yield about(machine, "data", *DATA)
    at_once = "the bus takes each result at once" if BUSES[machine.bus] == "registers" else ""
    yield about(machine, "streams", *DATA, "serial/streams", absent=at_once)
    if updates_in_pairs(machine):
        yield about(machine, "judge", *decision, "run_counter")
    yield from about_labels(machine, "labels", *weights, *kept)
    links = (*weights, *steps, "saturation") if machine.learns else decision
    yield replace(about(machine, "equivalence", *links, "serial/overflow"), claim=PLAIN)
    if machine.learns:
        yield about(machine, "steps", *steps)
