"""Every rule and layer, as users reach it."""

import numpy as np
import pytest
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mark1
from mark1.data import load
from mark1_golden import RULES


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "classic"])
def test_every_rule_gets_the_separable_tables_right_and_so_does_its_verilog(rule, only_training):
    trained = {data: mark1.train(data, rule=rule) for data in ("and", "or", "watermelon")}
    assert [result.train_accuracy for result in trained.values()] == [1, 1, 1]
    for data in "and", "watermelon":  # or has the core of and
        result = mark1.verify(data, rule=rule)
        assert result.match, result.failure
        assert (result.train_accuracy, result.weights) == (1, trained[data].weights)


@pytest.mark.parametrize(
    ("options", "accuracy"),
    [({"a_units": 16}, 1), ({"rule": "pocket"}, 0.75), ({"a_units": 16, "rule": "pocket"}, 1)],
)
def test_the_remedies_for_xor_in_verilog(options, accuracy):
    result = mark1.verify("xor", **options)
    assert result.match, result.failure
    assert result.train_accuracy == accuracy


@pytest.mark.signoff
def test_maxover_ends_on_xor_in_verilog():
    result = mark1.verify("xor", rule="maxover", sim="verilator")
    assert result.match, result.failure
    assert (result.converged, result.diagnosis.cause) == (False, "not_separable")
    assert result.epochs < RULES["maxover"].EPOCHS


def test_the_trainer_ends_where_the_bench_would():
    result = mark1.verify("watermelon", on_chip=True)
    assert (result.weights, result.bias, result.epochs, result.updates) == (
        [[15, -148]],
        [-8],
        7,
        26,
    )


def test_the_mark_i_learns_shapes_in_verilog(tmp_path):
    result = mark1.verify(
        "shapes", preset="mark1", sim="verilator", epochs=2, report=tmp_path / "r.html"
    )
    assert result.match, result.failure
    assert result.test_accuracy >= 0.9
    assert "The wiring" in (tmp_path / "r.html").read_text()


KINDS = [{"rule": rule} for rule in RULES] + [{"a_units": 12, "rule": "voted"}, {"a_units": 12}]


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_a_saved_model_answers_as_it_was_trained_and_so_does_its_core(options, tmp_path):
    path, data = tmp_path / "model.json", load("iris")
    trained = mark1.train(
        "iris", epochs=4, shuffle=False, out=path, report=tmp_path / "r.html", **options
    )
    expected = [data.classes[number] for number in trained.train_classes]
    assert mark1.predict(path, (data.features, data.labels)) == expected
    machine = mark1.generate(out=tmp_path, model=path).design.machine
    assert (machine.init, machine.rule.kept) == (
        trained.model.machine.init,
        trained.model.machine.rule.kept,
    )


@pytest.mark.parametrize("rule", ["averaged", "voted"])
def test_a_core_goes_on_from_what_its_model_kept(rule, tmp_path, only_training):
    mark1.train("watermelon", rule=rule, epochs=3, out=tmp_path / "m.json")
    resumed = mark1.verify("watermelon", model=tmp_path / "m.json", epochs=5, lanes=1)
    whole = mark1.train("watermelon", rule=rule, epochs=8)
    assert resumed.match, resumed.failure
    assert sorted(resumed.raw["kept"][0]) == sorted(whole.raw["kept"][0])


@pytest.mark.parametrize("rule", ["averaged", "pocket", "maxover"])
def test_freezing_keeps_the_answers(rule):
    frozen, learning = (mark1.train("iris", rule=rule, epochs=9, frozen=f) for f in (True, False))
    assert np.array_equal(frozen.train_classes, learning.train_classes)


def test_another_rule_starts_from_an_averaged_models_mean(tmp_path):
    model = mark1.train("watermelon", rule="averaged", epochs=8).model
    machine = mark1.generate(out=tmp_path, model=model, rule="classic").design.machine
    started = machine.weight_format.real(machine.initial_weights)
    np.testing.assert_allclose(started, [[22.5, -90.2292, -5.1042]], atol=1e-3)


def test_a_frozen_average_has_the_weight_bits_that_were_asked_for():
    result = mark1.train("watermelon", rule="averaged", epochs=8, frozen=True, weight_bits=10)
    assert result.raw["weight_format"] == {"bits": 10, "frac": 0, "signed": True}
    assert (result.weights, result.bias) == ([[23, -90]], [-5])


@pytest.mark.parametrize(
    ("data", "options", "advice"),
    [
        ("watermelon", {"rule": "averaged", "epochs": 8}, "With --epochs 80"),
        ("xor", {"rule": "maxover", "epochs": 5}, "--goal count"),
        ("or", {"rule": "maxover", "epochs": 5, "init": "random"}, "ignores the initial weights"),
    ],
)
def test_a_rule_that_may_surprise_says_so(data, options, advice):
    result = mark1.train(data, **options)
    assert advice in " ".join([*str(result).split(), *result.notes])


def test_a_model_settles_its_wiring():
    model = mark1.train("xor", a_units=8, epochs=1).model
    with pytest.raises(mark1.InputError, match="--connections cannot go with --model"):
        mark1.train("xor", model=model, connections="2,2")


def test_averaged_beats_scikit_learns_perceptron_on_noisy_data():
    random, ours, theirs = np.random.default_rng(0), [], []
    for _ in range(5):
        features = random.normal(size=(1500, 8))
        labels = (features @ random.normal(size=8) > 0) ^ (random.random(1500) < 0.15)
        for scores, model in [
            (ours, mark1.FixedPointPerceptron(rule="averaged", epochs=10)),
            (theirs, make_pipeline(StandardScaler(), Perceptron())),
        ]:
            scores.append(
                model.fit(features[:1000], labels[:1000]).score(features[1000:], labels[1000:])
            )
    assert np.mean(ours) > np.mean(theirs) + 0.03


def test_partial_fit_carries_the_average_on():
    data = load("watermelon")
    whole = mark1.FixedPointPerceptron(rule="averaged", scale="none", epochs=6)
    parts = mark1.FixedPointPerceptron(rule="averaged", scale="none")
    for _ in range(6):
        parts.partial_fit(data.features, data.labels, classes=[0, 1])
    assert np.array_equal(parts.coef_, whole.fit(data.features, data.labels).coef_)


@pytest.mark.parametrize("lanes", [1, 3])
def test_raw_inputs_give_what_scaling_on_the_host_gives(lanes, only_training):
    random = np.random.default_rng(0)
    readings = random.integers([0, -5, 30_000], [4096, 5, 30_200], (60, 3))
    readings[7, 1] = 9999
    data = readings, readings[:, 0] > 2000
    on_chip = mark1.verify(data, raw_inputs=True, lanes=lanes, epochs=3)
    assert on_chip.match, on_chip.failure
    assert on_chip.raw["raw_input_format"]["bits"] == 16
    assert on_chip.weights == mark1.train(data, epochs=3).weights


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("and", {"vectors": 4}, "--vectors is for --rule voted"),
        ("and", {"rule": "maxover", "rate": 0.5}, "--rate is for"),
        ("and", {"window": 4}, "--window needs --a-units"),
        ("and", {"a_units": 4, "retina": "3x3"}, "9 inputs, not 2"),
        ("and", {"a_units": 4, "connections": "many"}, "two numbers"),
        ("and", {"memory": 3}, "holds 3 samples"),
        ("and", {"rule": "voted", "frozen": True}, "cannot be --frozen"),
        ("iris", {"raw_inputs": True}, "feature 1 of sample 1 is 5.1"),
        (([[0], [1e30]], [0, 1]), {"raw_inputs": True}, "at most 48 bits, .* need 101"),
        ("watermelon", {"raw_inputs": True, "raw_bits": 7}, "7 signed bits"),
    ],
)
def test_options_that_do_not_go_together_are_refused(data, options, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.train(data, **options)
