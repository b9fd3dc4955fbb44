"""The default rule on classes that overlap, on gradual drift, and on labels that come in runs."""

import numpy as np
import pytest

import mark1
from mark1.analysis.baseline import logistic_regression

pytestmark = pytest.mark.filterwarnings("ignore::mark1.InputLossWarning")
ROWS = 2000


def test_overlapping_classes_are_learned_as_well_as_by_logistic_regression():
    random = np.random.default_rng(0)
    labels = random.choice(8, 2 * ROWS, p=np.array([8, 4, 2, 1, 1, 1, 1, 1]) / 19)
    features = 0.6 * random.normal(size=(8, 4))[labels] + random.normal(size=(2 * ROWS, 4))
    training, test = (features[:ROWS], labels[:ROWS]), (features[ROWS:], labels[ROWS:])
    baseline = logistic_regression().fit(*training).score(*test)
    assert mark1.train(training, test=test).test_accuracy > baseline - 0.03


def test_a_turning_boundary_is_followed():
    features = np.random.default_rng(0).normal(size=(4 * ROWS, 6))
    angles = np.r_[np.zeros(ROWS), np.linspace(0, 2 * np.pi, 3 * ROWS)]
    labels = (np.cos(angles) * features[:, 0] + np.sin(angles) * features[:, 1] > 0).astype(int)
    model = mark1.train((features[:ROWS], labels[:ROWS])).model
    assert mark1.adapt(model, (features[ROWS:], labels[ROWS:])).accuracy > 0.9


@pytest.mark.parametrize("length", [10, 500])
def test_labels_in_runs_leave_a_model_where_it_was(length):
    random = np.random.default_rng(0)
    centres = 0.8 * random.normal(size=(4, 8))

    def rows(labels):
        return centres[labels] + random.normal(size=(len(labels), 8)), labels

    training, test = (rows(random.integers(4, size=ROWS)) for _ in range(2))
    log = rows(np.arange(4 * ROWS) // length % 4)
    result = mark1.adapt(mark1.train(training).model, log, test=test)
    assert result.test_accuracy > result.test_accuracy_before - 0.02
