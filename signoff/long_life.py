"""Ten million samples for each streaming rule, under Verilator, against the model.

The settings are mark1's defaults, but the host's counters are narrow, so that they wrap.
"""

import json
import pickle
from dataclasses import replace

import numpy as np

from drifting import BLOCK, BLOCKS, INPUT_FRAC, block
from mark1.design.prepare import prepare
from mark1_hdl import to_verilog
from mark1_sim.links import TOP, link_for
from mark1_sim.simulators import verilator
from mark1_sim.simulators.cocotb_run import run_tests
from mark1_tools.scratch import scratch_folder
from tasks import run_all

LIVES = {
    "classic": (2, {"rule": "classic"}),
    "hinge, 3 classes, delayed": (3, {"rule": "hinge", "delay": "auto"}),
    "averaged": (2, {"rule": "averaged"}),
    "averaged, forgetting": (2, {"rule": "averaged", "forget": 64}),
    "voted": (2, {"rule": "voted", "pipeline": 0}),
    "tables": (2, {"tables": 8, "lanes": 8}),
}
"""Each one's classes and options. Lanes and stages change no result, and save clocks."""
SIZING_ROWS, COUNTER_BITS = 160, 16
LEAST_EARLY, MOST_LOSS = 0.85, 0.02


def core(name):
    classes, options = LIVES[name]
    inputs, truth, *_ = (part[:SIZING_ROWS] for part in block(0, classes, classes))
    sized = prepare((np.ldexp(inputs.astype(float), -INPUT_FRAC), truth), **options).machine
    return replace(sized, counter_bits=COUNTER_BITS)


def live(name):
    """The bench's report, or else its `failure`."""
    machine = core(name)
    with scratch_folder() as folder:
        (folder / "machine").write_bytes(pickle.dumps(machine))
        (folder / "core.v").write_text(to_verilog(machine))
        (folder / "player.v").write_text(link_for(machine).harness(machine, "mark1"))
        command = verilator.build(["player.v", "core.v"], TOP, folder)
        outcome = run_tests(command, TOP, "life_bench", folder)
        if outcome.passed != {"lives"}:
            return {"failure": outcome.traceback or outcome.process.tail()}
        return json.loads((folder / "report").read_text())


def shortfalls(report):
    if "failure" in report:
        yield report["failure"]
        return
    early = report["accuracy"]["early"]
    if report["samples"] != BLOCK * BLOCKS:
        yield f"it answered only {report['samples']:,} samples"
    if early < LEAST_EARLY:
        yield f"its early accuracy is below {LEAST_EARLY:.0%}"
    if min(report["accuracy"].values()) < early - MOST_LOSS:
        yield f"it lost more than {100 * MOST_LOSS:g} points of accuracy"
    if not report["wraps"]:
        yield "its count of updates never wrapped"
    yield from (f"it never reached {state}" for state in report["missed"])


def summary(report):
    accuracy = ", ".join(f"{share:.1%} {when}" for when, share in report["accuracy"].items())
    return (
        f"{report['samples']:,} samples match, with {report['restores']} restores and "
        f"{report['wraps']} wraps of the count of updates; {accuracy}"
    )


def main():
    reports = dict(zip(LIVES, run_all(live, [(name,) for name in LIVES]), strict=True))
    for name, report in reports.items():
        print(f"{name}: {'failed' if 'failure' in report else summary(report)}")
        for shortfall in shortfalls(report):
            print(f"    {shortfall}")
    return not any(any(shortfalls(report)) for report in reports.values())
