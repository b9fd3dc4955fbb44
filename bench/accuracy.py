"""Held-out accuracy with default scaling, beside scikit-learn's StandardScaler and Perceptron.

Usage: python bench/accuracy.py [FILE ...], to add files to the built-in real data sets.
"""

import sys
import warnings

import numpy as np
from sklearn.linear_model import Perceptron
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mark1 import FixedPointPerceptron, InputLossWarning
from mark1.data import load

BUILT_IN = ("iris", "wine", "breast-cancer", "digits")
SPLITS = 50


def mean_accuracies(features, labels):
    """scikit-learn's, ours, and ours from training rows that are sorted by class."""
    scores = []
    for train, test in StratifiedShuffleSplit(SPLITS, test_size=0.3, random_state=0).split(
        features, labels
    ):
        by_class = train[np.argsort(labels[train], kind="stable")]
        fits = [
            (make_pipeline(StandardScaler(), Perceptron()), train),
            (FixedPointPerceptron(margin=0), train),
            (FixedPointPerceptron(margin=0), by_class),
        ]
        scores.append(
            [
                estimator.fit(features[rows], labels[rows]).score(features[test], labels[test])
                for estimator, rows in fits
            ]
        )
    return 100 * np.mean(scores, axis=0)


def main():
    warnings.simplefilter("ignore", InputLossWarning)
    print(f"{'data':32}{'scikit-learn':>13}{'mark1':>8}{'sorted':>8}{'worst gap':>11}")
    for source in (*BUILT_IN, *sys.argv[1:]):
        data = load(source, skip_missing=True)
        theirs, ours, from_sorted = mean_accuracies(data.features, data.labels)
        gap = min(ours, from_sorted) - theirs
        print(f"{data.name:32}{theirs:13.1f}{ours:8.1f}{from_sorted:8.1f}{gap:+11.1f}")


if __name__ == "__main__":
    main()
