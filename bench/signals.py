"""Accuracy on raw signals, and the time that `fit` takes, beside aeon's MiniRocketClassifier.

    python bench/signals.py bearings-first bearings-later emg-first.csv emg-later.csv

Both learn the same frames and answer the same held-out ones. Times are CPU seconds on one thread,
after a first call has compiled the loops. mark1's 256 units are random, so it also has a mean over
ten seeds. Seven sets come with packages:

- six of the UCR and UEA archives (Dau, Bagnall and others), which sktime ships, on their own splits
- seglearn's shoulder exercises from a watch (Burns and others): people 1 to 7 learn, 8 to 10 test

The other two are left out unless they are named, and nothing here fetches them:

- two folders with a WAV file for each of 9 bearing faults, 10 s at 12 kHz, at motor loads of 1 and
  2 hp, from the Case Western Reserve University Bearing Data Center
- two sessions of one person's forearm signals, with 8 channels and then the gesture in each row,
  from Cote-Allard and others: https://github.com/UlysseCoteAllard/MyoArmbandDataset
"""

import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier
from aeon.datasets import load_from_ts_file
from threadpoolctl import threadpool_limits

from figures import cells, heading
from mark1 import FixedPointPerceptron
from mark1.data import load
from mark1.data.cutting import cut

ARCHIVE = ("ACSF1", "ArrowHead", "BasicMotions", "GunPoint", "ItalyPowerDemand", "OSULeaf")
WARM_UP_CASES, SEEDS = 100, 10
WATCH_FRAME, LAST_TO_LEARN = 200, 7


def folder_of(package):
    """Only its data is needed, so it is not imported."""
    return Path(find_spec(package).origin).parent


def from_archive(name):
    folder = folder_of("sktime") / "datasets" / "data" / name
    return [load_from_ts_file(str(folder / f"{name}_{part}.ts")) for part in ("TRAIN", "TEST")]


def from_watch():
    stored = np.load(folder_of("seglearn") / "data" / "watch_dataset.npy", allow_pickle=True).item()
    frames = [
        (signal[start : start + WATCH_FRAME].T, label, person)
        for signal, label, person in zip(stored["X"], stored["y"], stored["subject"], strict=True)
        for start in range(0, len(signal) - WATCH_FRAME + 1, WATCH_FRAME // 2)
    ]
    cases, labels, people = map(np.array, zip(*frames, strict=True))
    return [
        (cases[rows], labels[rows]) for rows in (people <= LAST_TO_LEARN, people > LAST_TO_LEARN)
    ]


def from_recordings(path, frame):
    data = cut(load(path), frame, None, None)
    cases = data.samples_of(data.features)[:].reshape(data.count, frame, -1).transpose(0, 2, 1)
    return np.ascontiguousarray(cases, np.float64), np.array(data.classes)[data.labels]


def measured(classifier, training, test):
    """The held-out accuracy, and the seconds that `fit` takes."""
    cases, labels = training
    every = 1 + len(labels) // WARM_UP_CASES
    classifier.fit(cases[::every], labels[::every])
    start = time.process_time()
    classifier.fit(*training)
    seconds = time.process_time() - start
    return classifier.score(*test), seconds


def percent(share):
    return f"{share:.1%}"


def main(paths):
    sets = {}
    for name, frame, parts in ("bearings", 1024, paths[:2]), ("EMG", 52, paths[2:]):
        if parts:
            sets[name] = [from_recordings(path, frame) for path in parts]
    sets |= {"watch": from_watch()} | {name: from_archive(name) for name in ARCHIVE}
    heading("signal", "frame", "mark1", f"over {SEEDS} seeds", "MiniROCKET", "`fit` is faster by")
    scores = []
    for name, (training, test) in sets.items():
        frame = training[0].shape[2]
        ours, our_time = measured(FixedPointPerceptron(frame=frame), training, test)
        others = (FixedPointPerceptron(frame=frame, seed=seed) for seed in range(1, SEEDS))
        usual = np.mean([ours, *(other.fit(*training).score(*test) for other in others)])
        theirs, their_time = measured(MiniRocketClassifier(random_state=0), training, test)
        scores.append((ours, usual, theirs))
        ratio = f"{their_time / our_time:.0f}x"
        print(cells(name, frame, *map(percent, scores[-1]), ratio), flush=True)
    print(cells(f"mean of {len(sets)}", "", *map(percent, np.mean(scores, axis=0)), ""))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:])
