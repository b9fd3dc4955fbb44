"""Serial cores: their area and clock, and one of them beside a processor on the iCE40 UP5K.

The hinge cores have the shape of a gesture classifier, 32 inputs and 7 classes, and are trained on
made-up rows. Logic cells are those of the design alone, after packing. Clocks are from one
placement.
"""

import re
import shutil
from pathlib import Path

import numpy as np
import pythondata_cpu_picorv32

import mark1
from figures import ONE_SEED, cells, core_figures, heading
from mark1.design.prepare import describe
from mark1_fpga.flow.route import route
from mark1_fpga.flow.targets import TARGETS
from mark1_fpga.flow.tools import attempt, yosys
from mark1_hdl import pipeline_of, to_verilog
from mark1_tools.scratch import scratch_folder

UP5K, ECP5 = TARGETS["ice40-up5k"], TARGETS["ecp5-25k"]
SYSTEM = [
    Path(__file__).resolve().parent / "baseline" / "up5k_system.v",
    Path(pythondata_cpu_picorv32.data_file("picorv32.v")),
]
KEEP_CPU_STATES = 'setattr -set fsm_encoding "none" w:cpu_state'
"""Yosys fails an assertion when it tries to recode this state machine of picorv32."""
INPUTS, CLASSES, ROWS = 32, 7, 2100


def trained_model():
    random, labels = np.random.default_rng(1), np.arange(ROWS) % CLASSES
    centres = random.uniform(100, 1000, (CLASSES, INPUTS))
    return mark1.train((random.normal(centres[labels], 400).round(), labels)).model


def synthesise(folder, machine, top="mark1", others=()):
    (folder / "core.v").write_text(to_verilog(machine))
    for path in others:
        shutil.copy(path, folder)
    reading = f"read_verilog core.v {' '.join(path.name for path in others)}"
    traces = [] if machine.has_bus else ["delete -port mark1/trace_*"]
    synthesis = f"{UP5K.tools.synthesis} -top {top} -json netlist.json"
    yosys([reading, *traces, KEEP_CPU_STATES, synthesis], folder)


def logic_cells(folder):
    arguments = [*UP5K.device, "--json", "netlist.json", "--pack-only"]
    packed = attempt(UP5K.tools.router, arguments, folder)
    return int(re.search(r"ICESTORM_LC:\s+(\d+)", packed.output)[1])


def row(title, part, size, routed, machine):
    timing, area = pipeline_of(machine), routed.area
    clocks = timing.sample_clocks, timing.sample_clocks + timing.update_cost
    print(cells(title, part.name, size, area.dsps, area.brams, round(routed.fmax_mhz), *clocks))


def main():
    titles = "cells or LUTs", "DSPs", "block RAMs", "MHz", "clocks a sample", "with an update"
    heading("serial core", "part", *titles, left=2)
    classic = describe(None, inputs=16, rule="classic", serial=True, target=ECP5.name).machine
    routed = core_figures(classic, ECP5.name, ONE_SEED)
    row("classic, 16 inputs, 2 classes", ECP5, routed.area.luts, routed, classic)

    model = trained_model()
    for title, options in {
        "hinge, 32 inputs, 7 classes, trained": {},
        "the same with Wishbone and raw inputs": {"bus": "wishbone", "raw_inputs": True},
    }.items():
        machine = describe(None, model=model, serial=True, target=UP5K.name, **options).machine
        with scratch_folder() as folder:
            synthesise(folder, machine)
            row(
                title,
                UP5K,
                logic_cells(folder),
                core_figures(machine, UP5K.name, ONE_SEED),
                machine,
            )
    with scratch_folder() as folder:
        synthesise(folder, machine, "up5k_system", SYSTEM)
        routed = route(UP5K, folder, 1, ["--freq", "24"])
        row("that, with picorv32 and 4 KB of RAM", UP5K, logic_cells(folder), routed, machine)


if __name__ == "__main__":
    main()
