"""Ten million samples for each streaming rule, under Verilator, against the model.

The settings are mark1's defaults, but the host's counters are narrow, so that they wrap.
"""

import json
import pickle
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from drifting import BLOCK, BLOCKS, INPUT_FRAC, block
from mark1.design.prepare import prepare
from mark1_golden import Format, FrameUnits
from mark1_golden.layers.frames import LEVEL, Unit
from mark1_hdl import to_verilog
from mark1_sim.links import TOP, link_for
from mark1_sim.simulators import verilator
from mark1_sim.simulators.cocotb_run import run_tests
from mark1_tools.scratch import scratch_folder
from tasks import run_all

FRAMES = FrameUnits(
    sensors=2,
    format=Format(8),
    length=8,
    hop=8,
    gain_frac=0,
    units=(
        *(Unit(channel, 1, LEVEL, 0, gain=16, offset=40) for channel in range(2)),
        Unit(0, 2, 0, 10, gain=16, offset=12),
        Unit(1, 1, 2, -5, gain=8, offset=24),
    ),
)
"""The first two units see the classes, and the others only noise."""


class Life(NamedTuple):
    options: dict
    """Lanes and stages change no result, and save clocks."""
    classes: int = 2
    spare_classes: int = 0
    least_run: int = 1
    """Samples of one class in a row."""
    frames: FrameUnits | None = None
    counter_bits: int = 16


LIVES = {
    "serial hinge, a spare class, labels in runs": Life(
        {"rule": "hinge", "serial": True}, classes=3, spare_classes=1, least_run=50
    ),
    "frames": Life({"rule": "averaged"}, frames=FRAMES, counter_bits=12),
    "classic": Life({"rule": "classic"}),
    "hinge, 3 classes, delayed": Life({"rule": "hinge", "delay": "auto"}, classes=3),
    "averaged": Life({"rule": "averaged"}),
    "averaged, forgetting": Life({"rule": "averaged", "forget": 64}),
    "voted": Life({"rule": "voted", "pipeline": 0}),
    "tables": Life({"tables": 8, "lanes": 8}),
}
SIZING_ROWS = 160
LEAST_EARLY, MOST_LOSS = 0.85, 0.02


def core(life):
    inputs, truth, *_ = (part[:SIZING_ROWS] for part in block(0, life.classes, life.classes))
    sized = prepare((np.ldexp(inputs.astype(float), -INPUT_FRAC), truth), **life.options).machine
    if life.spare_classes:
        sized = replace(sized, rule=replace(sized.rule, spare_classes=life.spare_classes))
    if layer := life.frames:
        counts = {"inputs": layer.outputs, "input_format": layer.output_format}
        sized = replace(sized, layers=(layer,), lanes=layer.outputs, **counts)
    return replace(sized, counter_bits=life.counter_bits)


def live(name):
    """The bench's report, or else its `failure`."""
    machine = core(LIVES[name])
    with scratch_folder() as folder:
        (folder / "life").write_bytes(pickle.dumps((machine, LIVES[name].least_run)))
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
    if report["samples"] < BLOCK * BLOCKS:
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
