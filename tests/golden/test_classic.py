"""The model against things outside it."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits
from sklearn.linear_model import Perceptron

from machines import KNOWN, machine, noise, table
from mark1_golden import Format, compiled, model_of, train


@pytest.mark.parametrize(("name", "options", "weights", "epochs", "updates"), KNOWN)
def test_known_answers(name, options, weights, epochs, updates):
    model = model_of(machine(**options))
    run = train(model, *table(name), epochs=100)
    assert model.weights.tolist() == [weights]
    assert (run.epochs, run.updates, run.converged) == (epochs, updates, name != "xor")


def test_the_published_watermelon_run():
    form = Format(24, 12)
    start = tuple(map(form.raw, (0.7245267209245, 0.013625097467, 0.99486895277857)))
    model = model_of(machine(weight_format=form, fire="ge", init=(start,)))
    run = train(model, *table("watermelon"), epochs=100)
    assert (run.epochs, run.updates) == (7, 24)
    published = [15.7245267209245, -143.986374902533, -5.00513104722143]
    assert form.real(model.weights[0]) == pytest.approx(published, abs=2**-13)


def textbook(core, inputs, labels):
    """The rule in real numbers, as exact fractions. Returns raw weights and the saturations."""
    ulp = Fraction(1, 2**core.weight_format.frac)
    low, high = core.weight_format.lowest * ulp, core.weight_format.highest * ulp
    w, saturations = [raw * ulp for raw in core.initial_weights[0]], 0
    for raw, d in zip(inputs.tolist(), labels.tolist(), strict=True):
        x = [Fraction(value, 2**core.input_format.frac) for value in raw] + [1]
        s = sum(a * b for a, b in zip(w, x, strict=True))
        error = d - (s >= 0 if core.fire == "ge" else s > 0)
        if core.rule.margin is not None:
            error = (2 * d - 1) * (
                (2 * d - 1) * s <= Fraction(core.rule.margin, 2**core.sum_format.frac)
            )
        for i, value in enumerate(x):
            exact = core.rule.rate * error * value
            wanted = w[i] + math.floor(abs(exact) / ulp + Fraction(1, 2)) * ulp * (
                1 if exact > 0 else -1
            )
            w[i] = min(max(wanted, low), high)
            saturations += w[i] != wanted
    return [weight / ulp for weight in w], saturations


@settings(max_examples=150)
@given(
    x=st.builds(Format, st.integers(1, 20), st.integers(0, 8), st.booleans()),
    w=st.builds(Format, st.integers(1, 36), st.integers(0, 8)),
    rate=st.builds(Fraction, st.integers(1, 255), st.sampled_from([1, 4, 256, 4096])),
    fire=st.sampled_from(["gt", "ge"]),
    margin=st.none() | st.integers(0, 100),
)
def test_equals_exact_fractions(x, w, rate, fire, margin):
    core = machine(3, input_format=x, weight_format=w, rate=rate, fire=fire, margin=margin)
    inputs, labels = noise(core, 30)
    model = model_of(core)
    model.present(inputs, labels)
    assert (model.weights[0].tolist(), model.saturations) == textbook(core, inputs, labels)


@pytest.mark.parametrize(
    ("input_bits", "weight_bits"), [(8, 9), (8, 16), (16, 32), (32, 26), (8, 50)]
)
def test_the_compiled_loop_is_exact_on_the_most_negative_values(
    monkeypatch, input_bits, weight_bits
):
    monkeypatch.setattr(compiled, "PATIENCE", 0)
    core = machine(3, input_format=Format(input_bits), weight_format=Format(weight_bits))
    inputs, labels = noise(core, 200)
    inputs[::2, :2] = core.input_format.lowest
    model = model_of(core)
    model.present(inputs, labels)
    assert (model.weights[0].tolist(), model.saturations) == textbook(core, inputs, labels)


@pytest.mark.parametrize("inputs", [511, 513])
@pytest.mark.parametrize("rate", [1, 2**23, 2**24])
def test_the_compiled_loop_is_exact_on_both_sides_of_32_bits(monkeypatch, inputs, rate):
    """The largest sum passes 2**31 with 513 inputs, and the largest step at the last rate."""
    monkeypatch.setattr(compiled, "PATIENCE", 0)
    core = machine(inputs, rate=Fraction(rate), init=((-(2**15),) * (inputs + 1),))
    samples, labels = np.full((4, inputs), -128, np.int8), np.array([1, 0, 1, 0])
    model = model_of(core)
    first_sum = model.present(samples, labels).sums[0, 0]
    assert first_sum == inputs * 2**22 - 2**15
    assert (model.weights[0].tolist(), model.saturations) == textbook(core, samples, labels)


def test_equals_scikit_learn_on_digits():
    features, labels = load_digits(return_X_y=True)
    model = model_of(machine(64, classes=10, margin=0))
    train(model, features.astype(np.int8), labels, epochs=3)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=3).fit(features, labels)
    assert np.array_equal(model.weights, np.column_stack([theirs.coef_, theirs.intercept_]))
    assert np.array_equal(model.infer(features.astype(np.int8)).classes, theirs.predict(features))


@pytest.mark.parametrize("seed", range(5))
def test_novikoffs_bound(seed):
    core = machine(4, weight_format=Format(32), margin=0)
    inputs, _ = noise(core, 200, seed)
    patterns = np.column_stack([inputs, np.ones(200)])
    normal = np.random.default_rng(seed).normal(size=5)
    distances = patterns @ normal / np.linalg.norm(normal)
    clear = abs(distances) > 20
    run = train(model_of(core), inputs[clear], distances[clear] > 0, epochs=1000)
    assert run.converged
    assert 0 < run.updates <= (patterns[clear] ** 2).sum(axis=1).max() / 20**2


def test_learns_the_104_threshold_functions_of_three_bits():
    inputs = np.array(list(product([0, 1], repeat=3)))
    runs = [train(model_of(machine(3)), inputs, np.array(f), 40) for f in product([0, 1], repeat=8)]
    assert sum(run.converged for run in runs) == 104


def test_a_frozen_machine_and_an_unflagged_sample_change_nothing():
    inputs, labels = table("xor")
    for core, learn in (machine(frozen=True), True), (machine(), False):
        model = model_of(core)
        assert not model.present(inputs, labels, learn).updated.any()
        assert not model.weights.any()


def test_the_first_unit_wins_a_tie():
    core = machine(1, classes=3, init=((0, 0), (1, 0), (1, 0)))
    assert model_of(core).infer(np.array([[0], [5], [-5]])).classes.tolist() == [0, 1, 0]
