"""All that the circuit, C header, data sheet, benches and proofs need to know of a bus."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mark1_golden import Machine
from mark1_hdl.buses.layout import SampleLayout
from mark1_hdl.buses.registers import Register
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import Clocked, CorePorts


class BusProperty(NamedTuple):
    """A claim that `mark1 prove` lists for a core on this bus.

    One that is named "layers" joins the property of that name, and its `claim` says only what the
    samples pass through.
    """

    name: str
    claim: str
    templates: tuple[str, ...]
    """Its assertions, among the proofs' templates in `buses/`. With none, it is not checked."""
    scope: str = ""
    """The part that is examined. Only a core on this bus lists such a claim."""


@dataclass(frozen=True, kw_only=True)
class Bus:
    """No field has a default, so a new bus cannot inherit another's behaviour by accident."""

    title: str
    """For messages, as in "the AXI bus"."""
    ports: Callable[[Machine], Clocked]
    """The top module's ports."""
    circuit: Callable[[Machine, Any, CorePorts], Logic] | None
    """The block between those ports and the core's. None if they are the core's own."""
    registers: Callable[[Machine], list[Register]]
    sample_layout: Callable[[Machine], SampleLayout | None]
    """None if samples do not travel as bytes."""
    result_size: Callable[[Machine], int]
    """In bytes, with any padding. 0 if results do not travel as bytes."""

    longest_wait: Callable[[Machine], int]
    """The most clocks for which one register access waits for the core."""

    facts: Callable[[Machine], dict[str, str]]
    """Rows for the table at the top of the Verilog and of the data sheet.

    A bus that is slower than its core says what limits it, as "throughput".
    """
    data_sheet: str
    """A section of the data sheet, in Markdown. It may be empty."""

    link: str
    """The module in `mark1_sim.links` through which cocotb drives these ports."""
    plain_bench: str
    """The module in `mark1_sim.plain` that plans the bench in plain Verilog."""
    slowdown: int
    """The bench divides its number of random samples and weight loads by this."""
    properties: tuple[BusProperty, ...]

    def fields(self, machine: Machine) -> set[str]:
        """The names of the fields of this core's registers."""
        return {field.name for register in self.registers(machine) for field in register.fields}
