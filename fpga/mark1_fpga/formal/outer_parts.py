"""What is claimed of the parts in front of the core, each proved with its ports cut free."""

from collections.abc import Iterator

from mark1_fpga.formal.claims import Check, Property
from mark1_golden import Layer, Machine
from mark1_hdl.buses import bus_of
from mark1_hdl.layers import layer_circuits
from mark1_hdl.layers.circuit import LayerCircuit

LAYERS = "layers"


def layer_properties(machine: Machine) -> Iterator[Property]:
    """`arithmetic` rests on `layers`, which says that each beat meets its own row and sample."""
    circuits = layer_circuits(machine)
    titles = [circuit.TITLE for circuit in circuits]
    in_order = [_about(circuit, circuit.ORDER_PROOF) for circuit in circuits]
    exact = [_about(circuit, circuit.ARITHMETIC_PROOF) for circuit in circuits]
    of_bus = [own for own in bus_of(machine).properties if own.name == LAYERS]
    bus_parts = {f"buses/{template}": own.claim for own in of_bus for template in own.templates}
    if parts := " and ".join([*bus_parts.values(), *titles]):
        yield Property(
            LAYERS,
            f"every sample passes once, and in order, through {parts}",
            _checks(machine, *bus_parts, *in_order),
            of_the_core=False,
        )
    if circuits:
        yield Property(
            "arithmetic",
            f"every value that leaves {' or '.join(titles)} is exact",
            _checks(machine, *exact, *in_order),
            scope="each layer alone, with a model of any RAM",
        )


def _about(circuit: LayerCircuit[Layer], template: str | None) -> str:
    return f"{template}:{circuit.layer.NAME}" if template else ""


def _checks(machine: Machine, *templates: str) -> tuple[Check, ...]:
    """If one layer brings no proof, the claim about them all is not checked."""
    return (Check(machine, templates),) if all(templates) else ()


def trainer_properties(machine: Machine) -> Iterator[Property]:
    if machine.memory:
        # A rule that takes one step an epoch has no use for an order.
        has_order = machine.shuffles and machine.rule.LEARNS_FROM_STREAM
        shuffle = ("trainer/shuffle",) if has_order else ()
        yield Property(
            "trainer",
            "an epoch presents each stored sample once, as it came, and a run ends when it should",
            (Check(machine, (*shuffle, "trainer/trainer")),),
            scope="the trainer alone, with models of the core's ports and of the RAMs",
        )
