"""Plays recordings to listen.c on a simulated RISC-V system, and holds it against the model.

mark1 train monday --frame 32 --a-units 24 --out pump.json
python listen.py pump.json friday
"""

import sys
from itertools import groupby
from pathlib import Path

import numpy as np

import mark1
import system

CORE = {"serial": True, "bus": "wishbone"}


def sensor_words(recordings):
    """For each time step: its readings, and then 1 if it is the first of its file."""
    steps = recordings.features
    files = np.zeros(len(steps)) if recordings.recordings is None else recordings.recordings
    return np.c_[steps, np.diff(files, prepend=-1) != 0].astype(int).ravel().tolist()


def main(model_path, recordings_path, folder=Path("build")):
    model = mark1.load_model(model_path)
    if not model.layout.framing or model.scaling.kind != "none":
        raise mark1.InputError("this example needs a model trained with --frame on whole numbers")
    recordings = mark1.data.load_like(recordings_path, model.layout, need_labels=False)
    wanted = [str(label) for label in mark1.predict(model, recordings_path)]

    mark1.generate(model=model, out=folder, **CORE)
    system.compile_firmware(folder, system.HERE / "listen.c")
    console, _ = system.simulate(folder, sensor_words(recordings))
    if console != wanted:
        sys.exit(f"the firmware printed {console}, but the model gives {wanted}")

    steps, runs = len(recordings.features), groupby(console)
    print(f"firmware  matches the model: {len(console)} answers to {steps:,} time steps")
    print("heard    ", ", ".join(f"{label} x {len(list(run))}" for label, run in runs))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except mark1.Mark1Error as error:
        sys.exit(f"error: {error}")
