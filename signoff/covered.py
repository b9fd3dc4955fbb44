"""Line and toggle coverage of each core's Verilog under our bench, as Verilator counts it."""

from collections import Counter
from itertools import islice
from unittest.mock import patch

from benches import build, directed
from cocotb_modules import names_of_tests
from cores import CORES
from jobs import jobs
from mark1_hdl import to_verilog
from mark1_sim.links import TOP
from mark1_sim.simulators import verilator
from mark1_sim.simulators.cocotb_run import run_tests
from mark1_sim.simulators.verilog import play
from mark1_tools.scratch import scratch_folder
from tasks import run_all

KINDS = {"v_line": "line", "v_branch": "line", "v_toggle": "toggle"}
DATA_SETS = 2


def _counts(folder):
    lines = (line.split("'") for line in (folder / "coverage.dat").read_text().split("\n")[1:-1])
    return {point: int(count) for _, point, count in lines}


def hits(name):
    """By kind, the names of the points that were never hit, and how many there are in all."""
    counts, options = Counter(), [*verilator.OPTIONS, "--coverage-line", "--coverage-toggle"]
    with scratch_folder() as folder, patch.object(verilator, "OPTIONS", options):
        command = build(name, to_verilog(CORES[name]), folder)
        for job in islice(jobs(name), 1, 1 + DATA_SETS):
            failure = play(command, "verilator", job, folder, int).failure
            assert failure is None, f"{name}: {failure}"
            counts.update(_counts(folder))
        for module in directed(name):
            assert run_tests(command, TOP, module, folder).passed == names_of_tests(module), module
            counts.update(_counts(folder))
    found = {kind: {"missed": [], "points": 0} for kind in KINDS.values()}
    for point, count in counts.items():
        fields = dict(field.split("\x02") for field in point.split("\x01")[1:])
        if fields["f"] == "core.v":
            tally = found[KINDS[fields["page"].partition("/")[0]]]
            tally["points"] += 1
            tally["missed"] += [f"{fields['o']} at line {fields['l']}"] * (count == 0)
    return found


def _share(*tallies):
    return 1 - sum(len(t["missed"]) for t in tallies) / sum(t["points"] for t in tallies)


def main():
    found = run_all(hits, [(name,) for name in CORES])
    print("| core | lines and branches | toggles |\n|---|--:|--:|")
    for name, core in zip(CORES, found, strict=True):
        print(f"| {name} | {_share(core['line']):.1%} | {_share(core['toggle']):.1%} |")
    totals = [_share(*(core[kind] for core in found)) for kind in ("line", "toggle")]
    print(f"| all | {totals[0]:.1%} | {totals[1]:.1%} |")
    return min(totals) >= 0.95
