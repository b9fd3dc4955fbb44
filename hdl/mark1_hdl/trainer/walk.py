"""Goes through every weight of the core."""

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.signals import Bit, Logic, bit
from mark1_hdl.ports import CorePorts, WeightAccess


@block
def walk(machine: Machine, io: CorePorts, access: WeightAccess, finished: Bit) -> Logic:
    """Moves `access` on to the next weight whenever it is ready. `finished` marks the last."""
    last_index, last_unit, next_unit = bit(), bit(), bit()

    @always_comb
    def carry() -> None:
        next_unit.next = access.ready and last_index
        finished.next = access.ready and last_index and last_unit

    return (
        counter(io.clk, io.rst, access.ready, machine.inputs + 1, access.index, last_index),
        counter(io.clk, io.rst, next_unit, machine.units, access.unit, last_unit),
        carry,
    )
