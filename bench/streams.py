"""Made-up sources of rows: classes that overlap, and sensors that drift.

A source is a function of a seed. It gives `rows(labels, times)`, which draws a row for each label,
at a time from 0 to 1. Those that make their own labels take only the number of labels from it.
"""

import numpy as np


def blobs(inputs, classes, apart, *, turn=0.0, jump=0.0, sensor_drift=0.0):
    """A cloud for each class, whose centres are about `apart` deviations from the origin.

    The centres go round by `turn` radians, smoothly or in jumps of `jump`. With `sensor_drift`,
    each sensor's offset moves by about that many deviations, and its gain falls by up to half.
    """

    def source(seed):
        random = np.random.default_rng(seed)
        start, aside = random.normal(size=(2, classes, inputs)) * apart / np.sqrt(inputs)
        offsets = random.normal(size=inputs) * sensor_drift
        fading = random.uniform(0, 0.5, inputs) * (sensor_drift > 0)

        def rows(labels, times):
            times = times[:, None]
            angles = np.floor(turn * times / jump) * jump if jump else turn * times
            centres = np.cos(angles) * start[labels] + np.sin(angles) * aside[labels]
            readings = centres + random.normal(size=centres.shape)
            return readings * (1 - fading * times) + offsets * times, labels

        return rows

    return source


def plane(inputs, turns, wrong):
    """Two sides of a plane that turns, with this share of the labels flipped."""

    def source(seed):
        random = np.random.default_rng(seed)

        def rows(labels, times):
            x, angles = random.normal(size=(len(labels), inputs)), 2 * np.pi * turns * times
            side = np.cos(angles) * x[:, 0] + np.sin(angles) * x[:, 1] + 0.3 * x[:, 2] > 0
            return x, (side ^ (random.random(len(x)) < wrong)).astype(int)

        return rows

    return source


def bands(classes):
    """Ordered classes, side by side on one input."""

    def source(seed):
        random = np.random.default_rng(seed)
        return lambda labels, times: ((labels + random.random(len(labels)))[:, None], labels)

    return source


def labels_in_runs(random, shares, count, length=1):
    """Each run's class is drawn by `shares`. With equal shares, longer runs take turns instead."""
    runs = -(-count // length)
    if length > 1 and len(set(shares)) == 1:
        return np.repeat(np.arange(runs) % len(shares), length)[:count]
    classes = random.choice(len(shares), runs, p=np.divide(shares, sum(shares)))
    return np.repeat(classes, length)[:count]
