"""Where hinge is the default, what its options mean, and that its state survives."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_classification
from sklearn.metrics import balanced_accuracy_score

import mark1
from mark1 import FixedPointPerceptron, InputError
from mark1.design.prepare import describe
from mark1.output.summary import GOES_ON
from mark1_golden import Format

X, Y = load_iris(return_X_y=True)


@pytest.mark.filterwarnings("ignore::mark1.InputLossWarning")
@pytest.mark.parametrize(
    ("data", "options", "rule"),
    [
        ("iris", {}, "hinge"),
        ("iris", {"a_units": 8}, "hinge"),
        ("iris", {"weight_bits": 10, "on_chip": True}, "hinge"),
        ("and", {"scale": "standard"}, "hinge"),
        ("and", {"balance": True}, "hinge"),
        ("iris", {"rate": 1}, "classic"),
        ("iris", {"margin": 0}, "classic"),
        ("iris", {"fire": "gt"}, "classic"),
        ("iris", {"init": "random"}, "classic"),
        ("iris", {"scale": "none"}, "classic"),
        ("watermelon", {}, "classic"),
        (None, {"inputs": 4}, "classic"),
        (None, {"preset": "mark1"}, "classic"),
    ],
)
def test_the_default_rule(data, options, rule):
    assert rule == describe(data, **options).machine.rule.NAME
    if data == "iris":
        fitted = FixedPointPerceptron(epochs=1, **options).fit(X, Y)
        assert rule == fitted.model_.machine.rule.NAME


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "hinge", "rate": 0.5}, "--rate is for"),
        ({"rule": "averaged", "balance": True}, "--balance is for --rule hinge, and not averaged"),
        ({"balance": True}, "how common each class is"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        describe(None, inputs=2, **options)


@pytest.mark.parametrize(
    ("options", "form"),
    [
        ({}, Format(16, 11)),
        ({"input_bits": 12}, Format(16, 11)),
        ({"weight_bits": 8}, Format(8, 5)),
        ({"scale": "none", "input_bits": 8, "input_frac": 3}, Format(19, 14)),
    ],
)
def test_the_weights_format(options, form):
    assert describe("iris", rule="hinge", **options).machine.weight_format == form


def test_a_run_that_goes_on_is_no_failure():
    result = mark1.train("iris", epochs=3)
    assert (result.converged, result.diagnosis) == (False, None)
    assert GOES_ON in dict(result.summary())["training"]


def test_a_model_file_goes_on_exactly(tmp_path):
    path, options = tmp_path / "model.json", {"balance": True, "shuffle": False}
    data = X[20:], Y[20:]
    mark1.train(data, epochs=2, out=path, **options)
    resumed = mark1.train(data, model=path, epochs=3, shuffle=False)
    whole = mark1.train(data, epochs=5, **options)
    assert resumed.raw == whole.raw
    assert resumed.model.machine.rule.registers == whole.model.machine.rule.registers
    assert describe(None, model=path).machine.rule == mark1.load_model(path).machine.rule


@pytest.mark.parametrize(
    "damage",
    [{"registers": [0, 0, 0, 1, 0]}, {"registers": "x"}, {"class_counts": [1]}, {"balance": 2}],
)
def test_damaged_state_is_refused(tmp_path, damage):
    path = Path(tmp_path, "model.json")
    mark1.train("iris", epochs=1, balance=True, out=path)
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(InputError, match="damaged"):
        mark1.load_model(path)


def test_partial_fit_goes_on_as_fit_would():
    stepwise = FixedPointPerceptron(epochs=1, shuffle=False).fit(X, Y).partial_fit(X, Y)
    whole = FixedPointPerceptron(epochs=2, shuffle=False).fit(X, Y)
    assert stepwise.model_.machine == whole.model_.machine


def test_full_weights_do_not_widen_the_format():
    model = mark1.train("and", rule="hinge", scale="standard", margin=100, epochs=9000).model
    assert np.abs(model.machine.initial_weights).max() >= 2**15 - 1
    assert describe(None, model=model, margin=4).machine.weight_format == Format(16, 11)


def test_another_rules_margin_is_not_inherited():
    model = mark1.train("iris", rule="averaged", epochs=1).model
    assert describe(None, model=model, rule="hinge").machine.rule.margin is None


def test_balance_finds_a_rare_class():
    x, y = make_classification(3000, 8, weights=[0.98], class_sep=0.7, flip_y=0, random_state=2)

    def fitted(**options):
        return FixedPointPerceptron(epochs=10, **options).fit(x, y)

    def score(**options):
        return balanced_accuracy_score(y, fitted(**options).predict(x))

    assert score(class_weight="balanced") == score(balance=True) > score() + 0.1
    machine = fitted(class_weight={1: 4}).model_.machine
    assert machine.rule.shares(machine) == (64, 256)


@pytest.mark.parametrize("weights", ["even", {0: -1}, {0: np.inf}, {7: 1}, {0: "x"}])
def test_bad_class_weights_are_refused(weights):
    with pytest.raises(InputError):
        FixedPointPerceptron(class_weight=weights).fit(X, Y)
