"""Would our bench notice a fault? Yosys plants one at a time, in any bit of any cell's port.

All of a core's mutants go into one netlist, with a number that switches each on, so Verilator
builds it once. A mutant that the bench passes is then held against the true core by ABC, which
proves many of them to be no fault at all.
"""

import re
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from cores import CORES, SEEDS, check
from equivalence import equivalent
from mark1_fpga.tools import yosys
from mark1_hdl import to_verilog
from mark1_sim.simulators import verilator
from tasks import run_all

EACH = 96
PREPARE = [
    "read_verilog core.v",
    "proc",
    "opt -full",
    "wreduce",
    "opt -full",
    "memory -nomap",
    "opt_clean -purge",
]


def planted(name):
    """The commands that make each mutant, and the netlist with all of them."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "core.v").write_text(to_verilog(CORES[name]))
        yosys([*PREPARE, "write_rtlil core.il", f"mutate -list {2 * EACH} -seed 1 -o list"], folder)
        # A simulator's clock cannot be switched from inside without races.
        commands = [
            c
            for c in (folder / "list").read_text().splitlines()
            if not re.search(r"-port \w*CLK", c)
        ]
        commands = [re.sub(r" -(src|wire|wirebit) \S+", "", c) for c in commands[:EACH]]
        switched = [f"{command} -ctrl mutant 8 {n}" for n, command in enumerate(commands, 1)]
        yosys(["read_rtlil core.il", *switched, "write_verilog -noattr all.v"], folder)
        netlist, true_core = (folder / "all.v").read_text(), (folder / "core.il").read_text()
    choose = 'reg [7:0] mutant; initial if (!$value$plusargs("mutant=%d", mutant)) $finish;'
    netlist = netlist.replace(", mutant);", ");").replace("input [7:0] mutant;", "")
    netlist = "`timescale 1ns/10ps\n" + netlist.replace("wire [7:0] mutant;", choose)
    unchanged = [_run(name, netlist, 0, seed) for seed in SEEDS]
    assert all(verdict.match for verdict in unchanged), unchanged
    return {
        "commands": commands,
        "netlist": netlist,
        "core": true_core,
        "cycles": [v.cycles for v in unchanged],
    }


def _run(name, netlist, number, seed):
    start = [*verilator.RANDOM_START, f"+mutant={number}"]
    with tempfile.TemporaryDirectory() as folder, patch.object(verilator, "RANDOM_START", start):
        Path(folder, "all.v").write_text(netlist)
        return check(name, seed, simulator="verilator", rtl=Path(folder, "all.v"))


def fate(name, number):
    (family,) = run_all(planted, [(name,)])
    for seed, cycles in zip(SEEDS, family["cycles"], strict=True):
        verdict = _run(name, family["netlist"], number, seed)
        if not verdict.match or verdict.cycles != cycles:
            return "caught"
        if seed == 0 and equivalent(CORES[name], family["core"], family["commands"][number - 1]):
            return "equivalent"
    return "missed"


def main():
    families = dict(zip(CORES, run_all(planted, [(name,) for name in CORES]), strict=True))
    mutants = [(name, n + 1) for name in CORES for n in range(len(families[name]["commands"]))]
    fates = dict(zip(mutants, run_all(fate, mutants), strict=True))
    print("| core | caught | equivalent | missed |\n|---|--:|--:|--:|")
    for name in CORES:
        counts = Counter(outcome for (core, _), outcome in fates.items() if core == name)
        print(f"| {name} | {counts['caught']} | {counts['equivalent']} | {counts['missed']} |")
    for (name, number), outcome in fates.items():
        if outcome == "missed":
            print(f"missed in {name}: {families[name]['commands'][number - 1]}")
    counts = Counter(fates.values())
    share = counts["caught"] / (counts["caught"] + counts["missed"])
    print(f"{len(fates):,} mutants; {share:.1%} of those not shown to be equivalent were caught")
    return len(fates) >= 1000 and share >= 0.99
