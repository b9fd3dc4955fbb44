"""Accuracy for a new person who holds each gesture once, with each way to learn from those rows.

    make bench ONLY=calibration PEOPLE=people.csv

Each person in turn is left out of training. The first half of each of their gestures calibrates
the model, and the last two fifths test it, so that no test window overlaps one that was learned.

The data is the Myo Armband Dataset (Côté-Allard and others, 2019), which nothing here fetches:

    https://github.com/UlysseCoteAllard/MyoArmbandDataset

people.csv has a row for each window of 52 time steps, in the order recorded: 32 usual features of
its 8 channels, a column `person`, and the gesture.
"""

import sys
import warnings
from itertools import groupby

import numpy as np

import mark1
from figures import cells, heading

EPOCHS = 10


def rows_in_order(model, features, labels):
    return mark1.adapt(model, (features, labels)).model


def rows_shuffled(model, features, labels):
    order = np.random.default_rng(0).permutation(len(labels))
    return rows_in_order(model, features[order], labels[order])


def on_the_host(model, features, labels):
    return mark1.train((features, labels), model=model, epochs=EPOCHS).model


def on_the_chip(model, features, labels):
    trainer = {"on_chip": True, "reshuffle": True, "shuffle": False}
    return mark1.train((features, labels), model=model, epochs=EPOCHS, **trainer).model


WAYS = {
    "none": lambda model, features, labels: model,
    "`adapt`, in the order recorded": rows_in_order,
    "`adapt`, on the same rows shuffled": rows_shuffled,
    "`train --model`": on_the_host,
    "the on-chip trainer": on_the_chip,
}


def accuracies(features, labels, is_new):
    model = mark1.train((features[~is_new], labels[~is_new])).model
    features, labels = features[is_new], labels[is_new]
    lengths = [len(list(run)) for _, run in groupby(labels)]
    place_in_run = np.concatenate([np.arange(length) / length for length in lengths])
    early, late = place_in_run < 0.5, place_in_run >= 0.6
    for way in WAYS.values():
        calibrated = way(model, features[early], labels[early])
        yield np.mean(mark1.predict(calibrated, features[late]) == labels[late])


def main(path):
    warnings.simplefilter("ignore", mark1.InputLossWarning)
    data = mark1.data.load(path, drop="person", group="person")
    people = np.unique(data.groups)
    scores = np.array(
        [list(accuracies(data.features, data.labels, data.groups == one)) for one in people]
    )
    heading("calibration", f"mean of {len(people)} people", "worst person")
    for title, column in zip(WAYS, scores.T, strict=True):
        print(cells(title, f"{column.mean():.1%}", f"{column.min():.1%}"))


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*sys.argv[1:])
    else:
        print(f"Skipped, because no data was named.\n\n{__doc__}")
