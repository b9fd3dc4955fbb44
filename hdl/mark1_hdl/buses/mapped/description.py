"""What is the same in the `Bus` of each of these buses."""

from collections.abc import Callable
from typing import Any

from mark1_golden import Machine
from mark1_hdl.buses.bus import Bus, BusProperty
from mark1_hdl.buses.mapped.registers import DATA_SHEET, facts, registers, sample_layout
from mark1_hdl.buses.timing import longest_wait
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import Clocked, CorePorts

THROUGH_DATA = BusProperty(
    "registers",
    "every sample passes once, and in order, through DATA, or is reported as dropped",
    ("sample_registers",),
    scope="START, DATA and the sample queue alone",
)


def mapped_bus(
    name: str,
    *,
    title: str,
    summary: str,
    ports: Callable[[Machine], Clocked],
    circuit: Callable[[Machine, Any, CorePorts], Logic],
) -> Bus:
    """`name` is as `--bus` has it, and names the bus's link and its proof too."""
    module = name.replace("-", "_")
    return Bus(
        title=title,
        ports=ports,
        circuit=circuit,
        registers=registers,
        sample_layout=sample_layout,
        result_size=lambda machine: 0,
        longest_wait=longest_wait,
        facts=lambda machine: {"bus": summary} | facts(machine),
        data_sheet=DATA_SHEET,
        link=module,
        plain_bench="mapped",
        slowdown=4,  # each sample takes several accesses
        properties=(BusProperty(name, f"the {title} rules hold", (module,)), THROUGH_DATA),
    )
