"""Wishbone B4: samples and results go through registers."""

from mark1_golden import Machine
from mark1_hdl.buses.mapped.circuit import mapped_peripheral
from mark1_hdl.buses.mapped.description import mapped_bus
from mark1_hdl.buses.mapped.registers import POSTED_PAIR
from mark1_hdl.buses.peripheral import BusPorts, interrupt_line
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.wishbone.slave import Wishbone, wishbone
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import CorePorts

SUMMARY = (
    "a Wishbone B4 slave with classic single, block and read-modify-write cycles; "
    "32 bits, byte granularity, little endian; no ERR, RTY or STALL"
)


class WishbonePorts(BusPorts):
    def __init__(self, machine: Machine) -> None:
        super().__init__()
        self.wb = Wishbone()
        self.irq = interrupt_line()


@module
def wishbone_bus(machine: Machine, io: WishbonePorts, core: CorePorts) -> Logic:
    """The bus: Wishbone B4, for samples and results too."""
    host = RegisterAccess()
    return (
        wishbone(io, io.wb, host, POSTED_PAIR),
        mapped_peripheral(machine, io, core, host),
        probes(core=core, host=host),
    )


BUS = mapped_bus(
    "wishbone", title="Wishbone", summary=SUMMARY, ports=WishbonePorts, circuit=wishbone_bus
)
