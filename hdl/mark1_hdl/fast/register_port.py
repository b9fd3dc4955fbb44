"""The weight port's way to the registers in which a rule keeps what it has learned."""

from myhdl import always, always_comb

from mark1_golden import Machine
from mark1_golden.state import register_addresses
from mark1_hdl.fast.pipelines.flow import RuleRegisters
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import bitwise_or
from mark1_hdl.parts.signals import Bit, Logic, Word, bit, like
from mark1_hdl.parts.wiring import wire
from mark1_hdl.ports import WeightAccess


@module
def register_port(
    clk: Bit, machine: Machine, weight: WeightAccess, registers: RuleRegisters, value: Word
) -> Logic:
    """Reads and loads the rule's registers. Each is a vector of one word, after the kept vectors.

    value: the register at this address, or zero
    """
    vectors, units, _ = zip(*register_addresses(machine), strict=True)
    values, loads = registers.values, registers.loads
    addressed = [bit("the address is this register's") for _ in values]
    terms = [like(value, "") for _ in values]

    @always(clk.posedge)
    def decode() -> None:
        for i in range(len(addressed)):
            addressed[i].next = (
                weight.vector == vectors[i] and weight.unit == units[i] and weight.index == 0
            )

    @always_comb
    def select() -> None:
        for i in range(len(terms)):
            terms[i].next = values[i] if addressed[i] else 0
            loads[i].next = addressed[i] and weight.ready and weight.write

    @always_comb
    def gather() -> None:
        value.next = bitwise_or(terms)

    return decode, select, gather, wire(weight.wdata, registers.word)
