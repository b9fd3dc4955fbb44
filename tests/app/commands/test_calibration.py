"""A new person who holds each gesture once ends as well off as if the rows had been shuffled."""

import numpy as np
import pytest

import mark1

GESTURES, FEATURES = 5, 8


def recording(person, rows_a_gesture, seed):
    """Each gesture in turn. People share the gestures' centres, but each is some way off."""
    centres = np.random.default_rng(99).normal(size=(GESTURES, FEATURES))
    centres += np.random.default_rng(person).normal(size=centres.shape)
    labels = np.arange(GESTURES).repeat(rows_a_gesture)
    noise = np.random.default_rng([person, seed]).normal(size=(len(labels), FEATURES))
    return centres[labels] + 0.6 * noise, labels


@pytest.fixture(scope="module")
def model():
    people = [recording(person, 30, 0) for person in range(10, 18)]
    return mark1.train(tuple(map(np.concatenate, zip(*people, strict=True))), epochs=10).model


@pytest.mark.parametrize("person", range(3))
@pytest.mark.parametrize(
    "way", [{}, {"on_chip": True, "reshuffle": True, "shuffle": False}], ids=["host", "trainer"]
)
def test_calibration_does_as_well_as_shuffled_rows(model, person, way):
    (features, labels), later = recording(person, 60, 0), recording(person, 200, 1)
    order = np.random.default_rng(0).permutation(len(labels))
    shuffled = mark1.adapt(model, (features[order], labels[order]), test=later)
    calibrated = mark1.train((features, labels), model=model, epochs=10, test=later, **way)
    assert calibrated.test_accuracy >= shuffled.test_accuracy - 0.01
    assert 1 - calibrated.test_accuracy < (1 - shuffled.test_accuracy_before) / 2
