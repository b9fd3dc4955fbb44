"""AXI4-Lite alone: samples and results go through registers."""

from mark1_golden import Machine
from mark1_hdl.buses.axi_lite.subordinate import Lite, axi_lite
from mark1_hdl.buses.mapped.circuit import mapped_peripheral
from mark1_hdl.buses.mapped.description import mapped_bus
from mark1_hdl.buses.mapped.registers import POSTED_PAIR
from mark1_hdl.buses.peripheral import BusPorts, interrupt_line
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import CorePorts

SUMMARY = "AXI4-Lite, for samples and results too"


class AxiLitePorts(BusPorts):
    def __init__(self, machine: Machine) -> None:
        super().__init__()
        self.s_axil = Lite()
        self.irq = interrupt_line()


@module
def axi_lite_bus(machine: Machine, io: AxiLitePorts, core: CorePorts) -> Logic:
    """The bus: AXI4-Lite, for samples and results too. Every output comes from a register."""
    host = RegisterAccess()
    return (
        axi_lite(io, io.s_axil, host, POSTED_PAIR),
        mapped_peripheral(machine, io, core, host),
        probes(core=core, host=host),
    )


BUS = mapped_bus(
    "axi-lite", title="AXI4-Lite", summary=SUMMARY, ports=AxiLitePorts, circuit=axi_lite_bus
)
