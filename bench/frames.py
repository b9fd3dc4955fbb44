"""The size and speed of cores that take a raw signal.

    python bench/frames.py bearings-first emg-first.csv

Those are the training data of signals.py. Without them, the two cores have the same shapes, but
random weights and units that suit noise, as the third always has.
"""

import sys
from dataclasses import replace

import numpy as np

import mark1
from figures import ONE_SEED, cells, core_figures, heading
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
    given = zip(sys.argv[1:], (1024, 52), strict=False)
    trained = [mark1.train(path, frame=frame).model.machine for path, frame in given]
    bearings, forearm = trained or [made_up(1, 1024, 9, 14), made_up(8, 52, 7, 8)]
    small = {"serial": True, "bus": "wishbone", "family": "ice40-ultraplus"}
    heartbeat = replace(made_up(1, 140, 5, 12), lanes=5, family="ecp5")
    cores = {
        "140 time steps, 5 classes, 5 lanes": (heartbeat, "ecp5-25k"),
        "EMG, 8 x 52, serial, Wishbone": (replace(forearm, **small), "ice40-up5k"),
        "bearings, 1,024, serial, Wishbone": (replace(bearings, **small), "ice40-up5k"),
    }
    titles = "logic cells", "block RAMs", "MHz", "ms for a frame", "time steps/s at 12 MHz"
    heading("frames", "part", *titles, left=2)
    for title, (core, part) in cores.items():
        routed, rate = core_figures(core, part, ONE_SEED), ICEBREAKER_HZ // time_step_clocks(core)
        speed = round(routed.fmax_mhz), f"{latency(core) / routed.fmax_mhz / 1000:.3f}", rate
        print(cells(title, part, routed.area.luts, routed.area.brams, *speed), flush=True)


if __name__ == "__main__":
    main()
