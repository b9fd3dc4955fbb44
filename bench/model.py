"""Time FixedPointPerceptron.fit beside scikit-learn's Perceptron.fit, for the same weights,
and then the defaults of both, where scikit-learn's has a StandardScaler before it.

Both get the same float64 arrays, so checking, sizing and converting the inputs is included.
Times are the least CPU time of several runs, after one that loads the compiled loop.
"""

import time

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from figures import cells, heading
from mark1 import FixedPointPerceptron

EPOCHS = (3, 10, 30)
EPOCHS_IN_MANUAL = 10
REPEATS = 5
WRONG_LABELS = 0.02


def synthetic(rows, columns, classes, low, high):
    """Whole numbers labelled by random planes, a few wrongly so that no run ends early."""
    random = np.random.default_rng(0)
    features = random.integers(low, high, (rows, columns), endpoint=True).astype(np.float64)
    sums = (features - features.mean()) @ random.normal(size=(columns, classes))
    wrong = random.random(rows) < WRONG_LABELS
    return features, np.where(wrong, random.integers(classes, size=rows), sums.argmax(axis=1))


def problems():
    features, labels = load_digits(return_X_y=True)
    yield "digits", np.ascontiguousarray(features), labels
    yield "5,000 x 784, 10 classes", *synthetic(5_000, 784, 10, 0, 255)
    yield "500 x 16, 2 classes", *synthetic(500, 16, 2, -128, 127)
    yield "5,000 x 784, 2 classes", *synthetic(5_000, 784, 2, 0, 255)
    yield "5,000 x 300, 2 classes", *synthetic(5_000, 300, 2, -128, 127)
    yield "50,000 x 24, 2 classes", *synthetic(50_000, 24, 2, -128, 127)
    yield "200,000 x 16, 2 classes", *synthetic(200_000, 16, 2, -128, 127)


def seconds_to_fit(estimators, features, labels):
    """The estimators take turns, so that a busy spell slows them alike."""
    times = np.empty((REPEATS, len(estimators)))
    for repeat, which in np.ndindex(times.shape):
        start = time.process_time()
        estimators[which].fit(features, labels)
        times[repeat, which] = time.process_time() - start
    return times[1:].min(axis=0)


def of_classic(features, labels, epochs):
    theirs = Perceptron(shuffle=False, tol=None, max_iter=epochs)
    ours = FixedPointPerceptron(margin=0, scale="none", epochs=epochs)
    slow, fast = seconds_to_fit([theirs, ours], features, labels)
    assert ours.n_iter_ == epochs, "it converged, so the epochs differ"
    np.testing.assert_array_equal(ours.coef_, theirs.coef_)
    np.testing.assert_array_equal(ours.intercept_, theirs.intercept_)
    return slow / fast


def of_hinge(features, labels, epochs):
    theirs = make_pipeline(StandardScaler(), Perceptron(tol=None, max_iter=epochs))
    ours = FixedPointPerceptron(epochs=epochs)
    slow, fast = seconds_to_fit([theirs, ours], features, labels)
    assert ours.n_iter_ == epochs, "it converged, so the epochs differ"
    return slow / fast


def main():
    heading("data", "rule", *(f"{epochs} epochs" for epochs in EPOCHS), left=2)
    summary = []
    for name, features, labels in problems():
        summary.append([name])
        for rule, speed_up in ("classic", of_classic), ("hinge", of_hinge):
            ratios = {epochs: f"{speed_up(features, labels, epochs):.1f}x" for epochs in EPOCHS}
            print(cells(name, rule, *ratios.values()), flush=True)
            summary[-1].append(ratios[EPOCHS_IN_MANUAL])

    heading("rows x inputs", "classic", "hinge")
    for row in summary:
        print(cells(*row))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
