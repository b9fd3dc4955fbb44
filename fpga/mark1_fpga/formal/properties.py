"""What is claimed of a machine, and the templates that check each claim."""

from collections.abc import Iterator

from mark1_fpga.formal.claims import Check, Property
from mark1_fpga.formal.datapaths import core_properties
from mark1_fpga.formal.outer_parts import LAYERS, layer_properties, trainer_properties
from mark1_golden import Machine
from mark1_golden.machine import BUSES
from mark1_hdl.buses import bus_named, bus_of
from mark1_hdl.layers import layer_circuits


def properties(machine: Machine) -> list[Property]:
    subjects = core_properties, _bus_properties, layer_properties, trainer_properties
    return [claim for subject in subjects for claim in subject(machine)]


def layers(machine: Machine) -> list[str]:
    """What stands around the core, from the outside in."""
    titles = [circuit.TITLE.removeprefix("the ") for circuit in layer_circuits(machine)]
    return ["bus"] * machine.has_bus + titles + ["trainer"] * bool(machine.memory)


def _bus_properties(machine: Machine) -> Iterator[Property]:
    """Every core lists the rules of every bus, so that its answer has the same keys."""
    for bus in map(bus_named, BUSES):
        absent = "" if bus is bus_of(machine) else f"there is no {bus.title} bus"
        for name, claim, templates, scope in bus.properties:
            if name != LAYERS and not (absent and scope):
                paths = tuple(f"buses/{template}" for template in templates)
                checks = (Check(machine, paths),) if paths else ()
                yield Property(name, claim, checks, absent, of_the_core=False, scope=scope)
