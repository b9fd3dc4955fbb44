"""Area and clock as the benchmarks state them: the median of three placements."""

from mark1_fpga.synthesis import measure
from mark1_fpga.targets import TARGETS
from mark1_hdl import core_ports, to_verilog

SEEDS = (1, 2, 3)


def median_figures(verilog, module, ports, target="ecp5-25k", seeds=SEEDS):
    results = measure(verilog, module, ports, TARGETS[target], seeds)
    return sorted(results, key=lambda result: result.fmax_mhz)[len(results) // 2]


def core_figures(machine, target="ecp5-25k", seeds=SEEDS):
    return median_figures(to_verilog(machine), "mark1", core_ports(machine), target, seeds)
