from fractions import Fraction

import numpy as np
import pytest

from machines import machine, table
from mark1_golden import Association, Conditioning, Format, InputError, model_of, train
from mark1_golden.fixed import nearest
from mark1_golden.layers.association import FIRING


def test_16_units_learn_xor_on_at_least_95_of_100_seeds():
    layers = (Association(sensors=2, format=FIRING, units=16, seed=seed) for seed in range(100))
    models = (model_of(machine(16, input_format=FIRING, association=layer)) for layer in layers)
    assert sum(train(model, *table("xor"), 100).converged for model in models) >= 95


def test_a_unit_fires_when_excitation_less_inhibition_reaches_its_threshold():
    layer = Association(sensors=5, format=Format(8), units=40, span=(-128, 127))
    sensed = np.random.default_rng(0).integers(-128, 128, (200, 5), np.int8)
    wired = sensed.astype(int)[:, layer.wiring]
    expected = wired[..., :4].sum(axis=2) - wired[..., 4:].sum(axis=2) >= layer.thresholds
    assert np.array_equal(layer.respond(sensed), expected)
    assert 0.3 < expected.mean() < 0.7


def test_each_unit_is_wired_within_a_window_and_together_they_cover_the_retina():
    layer = Association(sensors=120, format=FIRING, units=900, width=12, window=4)
    for place in divmod(layer.wiring, 12):
        assert np.ptp(place, axis=1).max() == 3
    assert len(np.unique(layer.wiring)) == 120


def test_a_seed_gives_the_same_layer_for_good():
    """Model files store the seed and not the wiring."""
    layer = Association(sensors=400, format=Format(8), units=2, seed=7, width=20, span=(-9, 9))
    assert (layer.wiring.tolist(), layer.thresholds.tolist()) == (
        [[394, 391, 330, 273, 369, 271, 370], [186, 124, 107, 182, 127, 164, 205]],
        [2, 11],
    )


@pytest.mark.parametrize(
    ("options", "message"), [({"threshold": 5}, "never changes"), ({"width": 3}, "rows of 3")]
)
def test_impossible_layers_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Association(sensors=4, format=FIRING, units=2, **options)


def test_conditioning_rounds_ties_away_from_zero_and_clips():
    scaling = Conditioning(
        format=Format(7), gains=(3,), offsets=(4,), frac=2, scaled_format=Format(5)
    )
    readings = np.arange(-64, 64, dtype=np.int8)[:, None]
    expected = [min(max(nearest(Fraction(3 * v - 4, 4)), -16), 15) for v in range(-64, 64)]
    assert scaling.respond(readings).ravel().tolist() == expected
