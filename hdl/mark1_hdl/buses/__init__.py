"""The buses, one to a package. Each puts its own ports around the same `peripheral`."""

from collections.abc import Callable
from typing import NamedTuple

from mark1_golden import Machine
from mark1_hdl.buses.axi.axi_bus import axi_bus, axi_facts, axi_ports
from mark1_hdl.buses.uart.uart_bus import uart_bus, uart_facts, uart_ports
from mark1_hdl.parts.signals import Bundle, Logic
from mark1_hdl.ports import Port


class Bus(NamedTuple):
    ports: Callable[[Machine], list[Port]]
    circuit: Callable[[Machine, Bundle, Bundle], Logic]
    """A block of (machine, the bus's ports, the core's ports)."""
    facts: Callable[[Machine], dict[str, str]]
    """What the header should add."""


BUSES = {
    "axi": Bus(axi_ports, axi_bus, axi_facts),
    "uart": Bus(uart_ports, uart_bus, uart_facts),
}
