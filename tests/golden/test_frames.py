from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from mark1_golden import Format, FrameUnits, InputError
from mark1_golden.herding import representative
from mark1_golden.layers.frames import SCALED, SIGNS, Unit, frame_units_for


def noise(form, rows, columns):
    return np.random.default_rng(1).integers(form.lowest, form.highest + 1, (rows, columns))


def layer_of(*units, length=7, sensors=1):
    return FrameUnits(
        sensors=sensors, format=Format(8), length=length, hop=1, gain_frac=1, units=units
    )


def test_a_frame_worked_by_hand():
    frame = np.array([[5, 1, 4, 0, 0, 9, 2]])
    layer = layer_of(
        Unit(0, 1, 0, 2),  # sums 2, 5, -5, -11
        Unit(0, 1, 1, -6, gain=5, offset=9),  # 8, -3, -5, 7
        Unit(0, 2, 2, 2, gain=999),  # 5 - 4 - 0 + 2
        Unit(0, 1, 3, 0, offset=200),  # 0, 0, 9, 2
    )
    assert layer.firings(frame).tolist() == [[1, 4, 1, 2]]
    assert layer.respond(frame).tolist() == [[0, 1, 127, -128]]


@pytest.mark.parametrize("form", [Format(16), Format(16, signed=False), Format(32)], ids=str)
def test_firings_follow_their_definition_over_the_whole_range(form):
    frames = noise(form, 200, 3 * 40)
    layer = frame_units_for(frames, form, length=40, hop=20, units=32)
    for unit, counts in zip(layer.units, layer.firings(frames).T, strict=True):
        windows = sliding_window_view(frames[:, unit.channel :: 3], 3 * unit.spacing + 1, axis=1)
        sums = windows[..., :: unit.spacing] @ SIGNS[unit.pattern]
        assert (counts == (sums > unit.threshold).sum(axis=1)).all()


def test_the_counts_of_the_training_frames_come_out_standardised():
    frames = noise(Format(16), 300, 100)
    layer = frame_units_for(frames, Format(16), length=100, hop=50, units=24)
    lively = layer.firings(frames).std(axis=0) >= 1
    scaled = SCALED.real(layer.respond(frames))[:, lively]
    assert lively.sum() > 16
    assert np.allclose(scaled.mean(axis=0), 0, atol=0.05)
    assert np.allclose(scaled.std(axis=0), 0.5, atol=0.075)


def test_the_features_that_are_kept_stand_for_each_kind_in_proportion():
    kinds = np.array([[9, 9, -9, -9], [9, -9, 9, -9]]).T
    features, one_class = kinds.repeat([12, 4], axis=1), np.zeros(4, int)
    assert representative(features, one_class, 4) == [0, 1, 2, 12]


def test_a_feature_that_never_varies_is_kept_only_for_want_of_others():
    features, one_class = np.array([[0, 0], [0, 0], [9, -9], [0, 0], [1, -1]]).T, np.zeros(2, int)
    assert representative(features, one_class, 2) == [2, 4]
    assert representative(features, one_class, 4) == [0, 1, 2, 4]


def test_the_labels_decide_between_features_that_are_equally_typical():
    features = np.array([[9, 9, -9, -9], [9, -9, 9, -9]]).T
    assert representative(features, np.array([0, 0, 1, 1]), 1) == [0]
    assert representative(features, np.array([0, 1, 0, 1]), 1) == [1]


@pytest.mark.parametrize(
    "change", [{"channel": 1}, {"spacing": 3}, {"pattern": 4}, {"threshold": 512}, {"gain": -1}]
)
def test_a_unit_that_no_circuit_could_hold_is_refused(change):
    layer = layer_of(Unit(0, 2, 0, 0))
    with pytest.raises(InputError):
        replace(layer, units=(layer.units[0]._replace(**change),))
