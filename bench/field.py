"""Hinge where data is awkward: classes that overlap, drift, and labels that come in runs.

Each figure is the percent right, as a mean over five seeds that chose none of the rule's
constants. Every model is first trained on 2,000 rows from before any drift.
"""

import warnings
from functools import cache

import numpy as np

import mark1
from figures import cells, heading
from mark1.analysis.baseline import logistic_regression
from mark1_golden import model_of
from mark1_golden.rules.rate_control import AGE, BEST, SHIFT_AGES, SLOW
from streams import bands, blobs, labels_in_runs, plane

SEEDS = range(100, 105)
TRAINING_ROWS, TEST_ROWS = 2000, 4000

OVERLAPPING = {  # the source, each class's share, and the share of training labels drawn at random
    "8 classes that overlap": (blobs(4, 8, 1.2), (8, 4, 2, 1, 1, 1, 1, 1), 0),
    "30% random labels": (blobs(3, 6, 5), (1,) * 6, 0.3),
    "10 ordered classes on one input": (bands(10), (1,) * 10, 0),
}
DRIFTING = {  # the source and its classes
    "a plane turns once": (plane(6, 1, 0.05), 2),
    "a plane turns a quarter": (plane(6, 0.25, 0.05), 2),
    "a plane in 20 inputs turns once": (plane(20, 1, 0), 2),
    "a plane stands still": (plane(16, 0, 0.1), 2),
    "4 classes move": (blobs(12, 4, 2.5, turn=6), 4),
    "4 classes move slowly": (blobs(12, 4, 2.5, turn=1.5), 4),
    "4 classes jump": (blobs(12, 4, 2.5, turn=6, jump=1.2), 4),
    "gains and offsets drift": (blobs(10, 5, 2.5, sensor_drift=1.5), 5),
}
DRIFT_ROWS = 6000
"""These are the labelled rows, as one in ten of 60,000 would be."""
STEADY = {"2 classes": (blobs(6, 2, 1.2), 2), "8 classes": (blobs(6, 8, 2), 8)}
RUN_LENGTHS = (10, 30, 100, 500, 10_000)
UNEVEN = {  # each class's share, and the length of a run
    "runs of 20": ((1,) * 4, 20),
    "runs of 100": ((1,) * 4, 100),
    "runs of 500": ((1,) * 4, 500),
    "97% of one class": ((97, 1, 1, 1), 1),
    "94% of one class, in runs of 50": ((94, 2, 2, 2), 50),
}
LOG_ROWS, CHECKS = 30_000, 20


def drawn(rows, random, shares, count, time=0.0):
    return rows(labels_in_runs(random, shares, count), np.full(count, time))


@cache
def trained(source, classes, seed, rule="hinge"):
    rows, random = source(seed), np.random.default_rng([seed, 1])
    return mark1.train(drawn(rows, random, (1,) * classes, TRAINING_ROWS), rule=rule).model


def score(model, features, labels):
    return np.mean(mark1.predict(model, features) == labels)


def overlapping(source, shares, wrong, seed):
    rows, random = source(seed), np.random.default_rng([seed, 1])
    features, labels = drawn(rows, random, shares, TRAINING_ROWS)
    spoiled = random.random(len(labels)) < wrong
    training = features, np.where(spoiled, random.integers(len(shares), size=len(labels)), labels)
    test = drawn(rows, random, shares, TEST_ROWS)
    hinge = mark1.train(training, test=test).test_accuracy
    return logistic_regression().fit(*training).score(*test), hinge


def at_fixed_rate(model, features, labels, age):
    """Hinge with its age put back every few rows, and with error rates that can raise no alarm."""
    core = model_of(model.machine)
    inputs = model.scaling.encode(features, model.machine.scaled_format).inputs
    answers = []
    for rows in np.array_split(np.arange(len(labels)), len(labels) // 32):
        core.registers[[AGE, SLOW, BEST]] = age, 0xFFFF, 0xFF
        answers.append(core.present(inputs[rows], labels[rows]).classes)
    return np.mean(np.concatenate(answers) == labels)


def drifting(source, classes, seed):
    hinge, classic = (trained(source, classes, seed, rule) for rule in ("hinge", "classic"))
    labels = labels_in_runs(np.random.default_rng([seed, 2]), (1,) * classes, DRIFT_ROWS)
    log = later(source, seed)(labels, np.linspace(0, 1, DRIFT_ROWS))
    adapted, best = mark1.adapt(hinge, log), max(at_fixed_rate(hinge, *log, a) for a in SHIFT_AGES)
    return adapted.frozen_accuracy, mark1.adapt(classic, log).accuracy, adapted.accuracy, best


def later(source, seed):
    """The same source, past the rows that trained its model."""
    rows = source(seed)
    rows(np.zeros(TRAINING_ROWS, int), np.zeros(TRAINING_ROWS))
    return rows


def change_after_runs(source, classes, length, seed):
    model, rows = trained(source, classes, seed), later(source, seed)
    random, shares = np.random.default_rng([seed, 2]), (1,) * classes
    labels = labels_in_runs(random, shares, max(LOG_ROWS, classes * length), length)
    test = drawn(rows, random, shares, TEST_ROWS)
    adapted = mark1.adapt(model, rows(labels, np.zeros(len(labels)))).model
    return score(adapted, *test) - score(model, *test)


def uneven(source, shares, length, seed):
    """Scored on fresh rows at points along the log, since within a run the last label is a hint.

    The shuffled log has the same labels in another order, and the same drift.
    """
    rows, random = later(source, seed), np.random.default_rng([seed, 2])
    labels = labels_in_runs(random, shares, LOG_ROWS, length)
    logs, times = (labels, random.permutation(labels)), np.linspace(0, 1, LOG_ROWS)
    first = trained(source, len(shares), seed)
    models, scores = [first, first], []
    for part in np.array_split(np.arange(LOG_ROWS), CHECKS - 1):
        parts = (rows(log[part], times[part]) for log in logs)
        models = [mark1.adapt(*each).model for each in zip(models, parts, strict=True)]
        test = drawn(rows, random, shares, TEST_ROWS // 4, times[part[-1]])
        scores.append([score(model, *test) for model in (first, *models)])
    return np.mean(scores, axis=0)


def print_means(title, measure, *arguments):
    means = np.mean([measure(*arguments, seed) for seed in SEEDS], axis=0)
    print(cells(title, *(f"{100 * mean:.1f}" for mean in means)), flush=True)


def main():
    warnings.simplefilter("ignore", mark1.InputLossWarning)
    heading("overlap", "logistic regression", "hinge")
    for title, case in OVERLAPPING.items():
        print_means(title, overlapping, *case)

    heading("drift", "learning off", "classic", "hinge", "best fixed rate")
    for title, case in DRIFTING.items():
        print_means(title, drifting, *case)

    heading("worst change, in points", *(f"runs of {length:,}" for length in RUN_LENGTHS))
    for title, case in STEADY.items():
        worst = (min(change_after_runs(*case, n, seed) for seed in SEEDS) for n in RUN_LENGTHS)
        print(cells(title, *(f"{100 * change:+.1f}" for change in worst)), flush=True)

    heading("labels of 4 drifting classes", "learning off", "hinge", "hinge, labels shuffled")
    moving = blobs(12, 4, 2.5, turn=2)
    for title, case in UNEVEN.items():
        print_means(title, uneven, moving, *case)


if __name__ == "__main__":
    main()
