import numpy as np
import pytest

import mark1
from mark1.design.prepare import prepare
from mark1.model import learning
from mark1_golden import Format, seeded


def machine_for(values, **options):
    data = np.array(values)[:, None], np.arange(len(values)) % 2
    return prepare(data, scale="none", epochs=2, **options).machine


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        ([0, 1], {}, Format(1, 0, signed=False)),
        ([-128, 127], {}, Format(8)),
        ([-1, 128], {}, Format(9)),
        ([0.375, 2], {}, Format(5, 3, signed=False)),
        ([-0.1, 3.3], {}, Format(16, 13)),
        ([0.1, 1e6], {}, Format(20, 0, signed=False)),
        ([-0.1, 3.3], {"input_bits": 6}, Format(6, 3)),
        ([-0.1, 3.3], {"input_frac": 2}, Format(5, 2)),
        ([0, 200], {"input_bits": 4}, Format(4, 0, signed=False)),
    ],
)
def test_plain_input_formats(values, options, expected):
    assert machine_for(values, **options).input_format == expected


@pytest.mark.parametrize(
    ("options", "frac"),
    [
        ({}, 0),
        ({"rate": 0.125}, 3),
        ({"rate": 0.3}, 8),
        ({"margin": 0.25}, 2),
        ({"margin": 0.1}, 12),
        ({"init": [0.5, 1]}, 1),
        ({"init": [1.3, 1]}, 12),
        ({"init": [1e-5, 1e-5]}, 22),
    ],
)
def test_weight_fractions(options, frac):
    assert machine_for([0, 1], **options).weight_format.frac == frac


def test_two_bits_are_spare_after_one_training_run(monkeypatch):
    runs, outcome = [], learning.Outcome
    monkeypatch.setattr(learning, "Outcome", lambda *whole: runs.append(whole) or outcome(*whole))
    result = mark1.train("watermelon", rate=1024)
    assert len(runs) == 1
    needed = result.job.machine.weight_format.bits - 2
    assert mark1.train("watermelon", rate=1024, weight_bits=needed).saturations == 0
    assert mark1.train("watermelon", rate=1024, weight_bits=needed - 1).saturations > 0


def test_narrow_weights_give_up_fraction_before_range():
    result = mark1.train("wine", rule="classic", weight_bits=8)
    assert result.job.machine.weight_format.frac < 5
    assert result.train_accuracy == 1
    assert any("each step" in note for note in result.notes)


@pytest.mark.parametrize("large", [1e12, 1e300])
def test_values_too_large_for_the_model_are_refused(large):
    with pytest.raises(mark1.InputError, match="--scale standard"):
        machine_for([1, large])


def test_every_rounding_is_reported():
    notes = " ".join(mark1.train("and", rate=0.3, margin=0.1, init="1.3,0,0").notes)
    assert all(what in notes for what in ("77/256", "margin 0.1", "initial weights"))


def test_seeds_mean_the_same_for_good():
    assert seeded.permutation(6, 0).tolist() == [0, 4, 2, 1, 3, 5]
    assert (128 * seeded.weights(3, 0)).tolist() == [73, -71, 23]
