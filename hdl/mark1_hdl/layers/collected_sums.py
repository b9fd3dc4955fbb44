"""A serial core shows its sums one at a time, and some buses send them all with the result."""

from myhdl import always, concat

from mark1_golden import Machine
from mark1_hdl.layers.stage import Stage
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import CorePorts, sends_results


@module
def collected_sums(machine: Machine, io: CorePorts, core: CorePorts) -> Logic:
    """Shifts each sum in at the top, so that unit 0's ends lowest."""
    sums, value = io.result.sums, core.sum.value
    bits, has_several = len(value), machine.units > 1

    @always(io.clk.posedge)
    def collect() -> None:
        if core.sum.valid:
            sums.next = concat(value, sums[len(sums) : bits]) if has_several else value

    return collect


COLLECTED_SUMS = Stage(
    "summing",
    is_present=lambda machine: machine.serial and sends_results(machine),
    inner_ports=lambda machine, io: io,
    circuit=collected_sums,
)
