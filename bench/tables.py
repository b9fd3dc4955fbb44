"""Where tables beat a weight for each input, and where they do not.

Each kind of made-up data has 2,000 rows to learn and 2,000 to score. A figure is the mean percent
right over three seeds.
"""

import numpy as np

from figures import cells, heading
from mark1 import FixedPointPerceptron

ROWS, SEEDS = 2000, range(3)


def ring(random, rows):
    features = random.normal(size=(rows, 8))
    return features, np.hypot(features[:, 0], features[:, 1]) > 1.18


def sparse(random, rows):
    """As in word counts: each input is seldom 1, and says a little about the class."""
    rates = 0.01 * np.exp(0.6 * random.normal(size=(4, 1000)))
    labels = random.integers(0, 4, rows)
    return 1.0 * (random.random((rows, 1000)) < rates[labels]), labels


def correlated(random, rows):
    """The class shows only in differences, under a level that all the inputs share."""
    labels = random.integers(0, 2, rows)
    level, signal = 15 * random.normal(size=(rows, 1)), np.outer(labels - 0.5, [1, -1] * 8)
    return level + signal + random.normal(size=(rows, 16)), labels


KINDS = {
    "a ring, in 2 of 8 inputs": ring,
    "1,000 sparse inputs": sparse,
    "16 strongly correlated inputs": correlated,
}
LEARNERS = {
    "hinge": FixedPointPerceptron,
    "128 tables": lambda: FixedPointPerceptron(tables=128),
}


def accuracy(learner, make, seed):
    features, labels = make(np.random.default_rng(seed), 2 * ROWS)
    return learner().fit(features[:ROWS], labels[:ROWS]).score(features[ROWS:], labels[ROWS:])


def main():
    heading("made-up data", *LEARNERS)
    for name, make in KINDS.items():
        scores = ([accuracy(each, make, seed) for seed in SEEDS] for each in LEARNERS.values())
        print(cells(name, *(f"{100 * np.mean(each):.1f}" for each in scores)), flush=True)


if __name__ == "__main__":
    main()
