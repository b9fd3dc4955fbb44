from dataclasses import replace

import numpy as np
import pytest

from mark1_golden import (
    Association,
    Averaged,
    Classic,
    Format,
    Hinge,
    InputError,
    Machine,
    Tables,
    model_of,
    train,
)
from mark1_golden.comparisons import Chooser
from mark1_golden.layers.association import FIRING
from mark1_golden.layers.tables import TABLE_WEIGHTS
from mark1_golden.rules import model as rule_model

LAYER = Tables(sensors=4, format=Format(8), wiring=((0, 1), (2, 0)), thresholds=((-10, 5), (0, 30)))
N = np.arange(600)[:, None]
X = ((N * N * [3, 5, 7, 11] + N * [37, 91, 53, 17]) % 251 - 125 >> N % 3).astype(np.int8)


def labels(classes):
    return (X + np.array([20, 0, 0, 0]))[:, :classes].argmax(axis=1)


def machine(layer=LAYER, **more):
    shape = {"inputs": layer.units, "input_format": FIRING, "weight_format": TABLE_WEIGHTS}
    return Machine(layers=(layer,), **shape | more)


def test_the_first_comparison_is_the_top_bit_and_equal_is_not_above():
    samples = np.array([[-10, 5, 0, 0], [-9, 5, 0, 0], [31, 6, 0, 0], [-10, 6, 1, 0]])
    assert LAYER.respond(samples).tolist() == [[0, 0], [2, 0], [3, 1], [1, 2]]


@pytest.mark.parametrize(
    ("classes", "updates", "weights"),
    [(2, 2561, [19, -69, 79, 16, -7, 46, -5, 11]), (3, 3088, [25, -21, -10, -18, -24, -16, 14, 2])],
)
def test_hinge_gives_the_known_answers(classes, updates, weights):
    model, y = model_of(machine(classes=classes, rule=Hinge())), labels(classes)
    train(model, X, y, 10)
    model.present(X, (y + 1) % classes)
    assert (model.updates, model.weights[0].tolist()) == (updates, [*weights, 0])


def test_classic_moves_only_the_addressed_weights_and_the_history_holds_only_those():
    model = model_of(machine(rule=Classic()))
    trace = model.present(np.array([[31, 6, 0, 0]]), np.array([1]), history=True)
    assert model.weights.tolist() == [[0, 0, 0, 16, 0, 16, 0, 0, 0]]
    assert trace.history.tolist() == [[[16, 16]]]


def test_the_sum_is_just_wide_enough():
    assert machine().sum_format == Format(9, 4)


def test_tables_take_no_bias_and_no_rule_that_keeps_vectors():
    with pytest.raises(InputError, match="no bias"):
        machine(init=((0,) * 8 + (1,),))
    with pytest.raises(InputError, match="not by averaged"):
        machine(rule=Averaged())


def test_a_lane_fills_a_block_ram_and_images_enter_16_pixels_at_a_time():
    rows = ((0,) * 6,) * 176
    core = machine(replace(LAYER, sensors=784, wiring=rows, thresholds=rows))
    assert (core.lane_count, core.beats, core.port_lanes) == (11, 16, 16)


def test_a_seed_chooses_the_same_comparisons_for_good():
    layer = Chooser(X, labels(3), Format(8), classes=3, bits=2, seed=0).tables(3)
    assert (layer.wiring, layer.thresholds) == (
        ((0, 2), (1, 0), (1, 0)),
        ((-8, 9), (16, 16), (18, 3)),
    )


@pytest.mark.parametrize("layer", [LAYER, Association(sensors=4, format=Format(8), units=9)])
def test_a_run_too_large_to_keep_its_features_is_the_same(monkeypatch, layer):
    kept, recomputed = (model_of(machine(layer, reshuffle=True)) for _ in range(2))
    train(kept, X, labels(2), 3)
    monkeypatch.setattr(rule_model, "MOST_KEPT_FEATURES", 0)
    train(recomputed, X, labels(2), 3)
    assert kept.updates == recomputed.updates > 0
    assert np.array_equal(kept.weights, recomputed.weights)
