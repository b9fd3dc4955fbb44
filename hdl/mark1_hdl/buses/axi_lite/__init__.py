"""AXI4-Lite alone: samples and results go through registers."""

from mark1_golden import Machine
from mark1_hdl.buses.axi_lite.subordinate import Lite, axi_lite
from mark1_hdl.buses.bus import Bus, BusProperty
from mark1_hdl.buses.mapped.circuit import THROUGH_DATA, mapped_peripheral
from mark1_hdl.buses.mapped.registers import (
    DATA_SHEET,
    POSTED_PAIR,
    facts,
    registers,
    sample_layout,
)
from mark1_hdl.buses.peripheral import BusPorts, interrupt_line
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.timing import longest_wait
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import CorePorts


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


BUS = Bus(
    title="AXI4-Lite",
    ports=AxiLitePorts,
    circuit=axi_lite_bus,
    registers=registers,
    sample_layout=sample_layout,
    result_size=lambda machine: 0,
    longest_wait=longest_wait,
    facts=lambda machine: {"bus": "AXI4-Lite, for samples and results too"} | facts(machine),
    data_sheet=DATA_SHEET,
    link="axi_lite",
    plain_bench="mapped",
    slowdown=4,  # each sample takes several accesses
    properties=(BusProperty("axi-lite", "the AXI4-Lite rules hold", ("axi_lite",)), THROUGH_DATA),
)
