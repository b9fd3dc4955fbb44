"""The size and speed of cores that take a raw signal.

    python bench/frames.py [FOREARM.json BEARINGS.json]

Without model files, those two cores get their shapes, random weights, and units that suit noise.
"""

import sys
from dataclasses import replace

import numpy as np

from figures import ONE_SEED, cells, core_figures, heading
from mark1.model.files import load_model
from mark1_golden import Format, Hinge, Machine
from mark1_golden.fixed import rows_of
from mark1_golden.layers.frames import frame_units_for
from mark1_hdl.buses.timing import latency, time_step_clocks

ICEBREAKER_HZ = 12_000_000
HEARTBEAT_LANES = 5


def made_up(channels, length, classes, signal_bits):
    random = np.random.default_rng(0)
    frames = random.integers(-1 << signal_bits - 1, 1 << signal_bits - 1, (64, length * channels))
    layer = frame_units_for(frames, Format(16), length=length, hop=length // 2)
    return Machine(
        inputs=layer.outputs,
        input_format=layer.output_format,
        weight_format=Format(16, 11),
        classes=classes,
        layers=(layer,),
        rule=Hinge(),
        init=rows_of(random.integers(-2048, 2048, (classes, layer.outputs + 1))),
    )


def main():
    given = [load_model(path).machine for path in sys.argv[1:]]
    trained = given or [made_up(8, 52, 7, 8), made_up(1, 1024, 9, 14)]
    heading("serial, on Wishbone", "UP5K cells", "block RAMs", "MHz", "time steps/s at 12 MHz")
    for title, machine in zip(("forearm", "bearings"), trained, strict=False):
        core = replace(machine, serial=True, bus="wishbone", family="ice40-ultraplus")
        routed = core_figures(core, "ice40-up5k", ONE_SEED)
        area, rate = routed.area, ICEBREAKER_HZ // time_step_clocks(core)
        print(cells(title, area.luts, area.brams, round(routed.fmax_mhz), rate), flush=True)

    core = replace(made_up(1, 140, 5, 12), lanes=HEARTBEAT_LANES, family="ecp5")
    routed = core_figures(core, "ecp5-25k", ONE_SEED)
    heading("140 time steps, 5 classes", "ECP5 LUTs", "MHz", "clocks", "ms")
    milliseconds = f"{latency(core) / routed.fmax_mhz / 1000:.3f}"
    figures = routed.area.luts, round(routed.fmax_mhz), latency(core), milliseconds
    print(cells(f"`--lanes {HEARTBEAT_LANES}`", *figures))


if __name__ == "__main__":
    main()
