"""How a host reads and loads the words that a serial core has learned."""

from myhdl import always, always_comb

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.flow import RuleRegisters
from mark1_hdl.fast.register_port import register_port
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bundle, Logic, Signed, bit, like, only_if
from mark1_hdl.ports import CorePorts


class Access(Bundle):
    """What the weight port asks of the memory."""

    def __init__(self, machine: Machine) -> None:
        self.is_weight = only_if(machine.learns, bit("the port's address is that of a weight"))
        self.loading = only_if(machine.learns, bit("the port's word replaces that weight"))


@module
def weight_port(
    machine: Machine, io: CorePorts, stored: Signed, registers: RuleRegisters, access: Access
) -> Logic:
    """The weight port: gives the weight that the memory has read, or a register of the rule.
    An address past the end reads as zero and loads nothing.

    stored: the weight at the port's address
    """
    port, units, indices = io.weight, machine.units, machine.weights_per_unit
    register = only_if(bool(registers.values), like(port.rdata, "the register at this address"))

    @always_comb
    def check_address() -> None:
        access.is_weight.next = port.vector == 0 and port.unit < units and port.index < indices

    @always_comb
    def load() -> None:
        access.loading.next = port.ready and port.write and access.is_weight

    @always(io.clk.posedge)
    def select() -> None:
        port.rdata.next = stored if access.is_weight else register

    return (
        (check_address, load, select),
        register_port(io.clk, machine, port, registers, register) if registers.values else [],
    )
