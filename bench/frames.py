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
    forearm, bearings = given or [made_up(8, 52, 7, 8), made_up(1, 1024, 9, 14)]
    small = {"serial": True, "family": "ice40-ultraplus"}
    heartbeat = replace(made_up(1, 140, 5, 12), lanes=5, family="ecp5")
    cores = {
        "8 x 52 steps, serial, Wishbone": (replace(forearm, bus="wishbone", **small), "ice40-up5k"),
        "140 steps, 5 lanes": (heartbeat, "ecp5-25k"),
        "1,024 steps, serial": (replace(bearings, **small), "ice40-up5k"),
    }
    titles = "logic cells", "block RAMs", "MHz", "ms for a frame", "time steps/s at 12 MHz"
    heading("frames", "part", *titles, left=2)
    for title, (core, part) in cores.items():
        routed, rate = core_figures(core, part, ONE_SEED), ICEBREAKER_HZ // time_step_clocks(core)
        speed = round(routed.fmax_mhz), f"{latency(core) / routed.fmax_mhz / 1000:.3f}", rate
        print(cells(title, part, routed.area.luts, routed.area.brams, *speed), flush=True)


if __name__ == "__main__":
    main()
