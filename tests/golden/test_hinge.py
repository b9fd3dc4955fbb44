"""The hinge rule's model, against answers that a separate implementation gave."""

from dataclasses import replace

import numpy as np
import pytest

from machines import machine, noise
from mark1_golden import Format, Hinge, InputError, compiled, model_of, train
from mark1_golden.fingerprint import earlier_fingerprint, fingerprint, settings_fingerprint
from mark1_golden.rules.rate_control import AGE, OLDEST, RateState

STANDARD = {"input_format": Format(8, 5), "weight_format": Format(16, 11)}

# Classes, their counts for balance, the registers, and unit 0's weights and bias.
KNOWN = [
    (2, (), RateState(418, 4291, 16, 76, 1, 16), [6786, -5666, -1418, -856, 6848]),
    (2, (4, 1), RateState(723, 9579, 36, 76, 1, 16), [2170, -2555, -2880, -666, 7380]),
    (3, (4, 1, 1), RateState(791, 8659, 33, 76, 2, 16), [578, -2263, 2523, 2027, -3772]),
    (4, (), RateState(666, 6880, 26, 76, 3, 16), [392, -3554, -1943, 3494, -4400]),
]


def samples(classes):
    n = np.arange(600)[:, None]
    inputs = ((n * n * [3, 5, 7, 11] + n * [37, 91, 53, 17]) % 251 - 125) >> (n % 3)
    return inputs.astype(np.int8), (inputs + np.array([20, 0, 0, 0]))[:, :classes].argmax(axis=1)


@pytest.mark.parametrize("patience", [0, 10**9], ids=["compiled", "plain"])
@pytest.mark.parametrize(("classes", "counts", "registers", "weights"), KNOWN)
def test_known_answers(monkeypatch, patience, classes, counts, registers, weights):
    monkeypatch.setattr(compiled, "PATIENCE", patience)
    rule = Hinge(balance=bool(counts), class_counts=counts)
    model, (inputs, labels) = (
        model_of(machine(4, rule, classes=classes, **STANDARD)),
        samples(classes),
    )
    train(model, inputs, labels, 10)
    model.present(inputs, (labels + 1) % classes)
    by_label = labels.argsort(kind="stable")
    model.present(inputs[by_label], labels[by_label])
    assert RateState(*model.registers) == registers
    assert model.weights[0].tolist() == weights


def test_a_label_updates_16_times_in_a_row_and_again_after_another():
    model, labels = model_of(machine(1, Hinge(), **STANDARD)), np.array([1] * 20 + [0, 1])
    updated = model.present(np.zeros((22, 1), np.int8), labels).updated
    assert updated.tolist() == [True] * 16 + [False] * 4 + [True] * 2


@pytest.mark.parametrize(("margin", "rival"), [(None, 2), (0, 1)])
def test_noise_of_up_to_the_margin_lets_the_second_best_be_the_rival(margin, rival):
    init = ((0, 0), (0, 2048), (0, 30))  # The last sum is 30 << 5, whose noise is 15 quarters.
    model = model_of(machine(1, Hinge(margin=margin), classes=3, init=init, **STANDARD))
    model.present(np.zeros((1, 1), np.int8), np.array([0]))
    assert np.flatnonzero(model.weights[:, 1] < np.array(init)[:, 1]).tolist() == [rival]


def test_a_spare_class_is_neither_answer_nor_rival_until_it_is_taught():
    init = ((0, 0, 0, 0, -9000),) * 3 + ((0,) * 5,) * 2
    core = machine(4, Hinge(spare_classes=2), classes=5, init=init, **STANDARD)
    model, (inputs, labels) = model_of(core), samples(3)
    assert model.present(inputs, labels).classes.max() == 2
    assert not model.weights[3:].any()

    model.registers[AGE], corner = OLDEST, np.full((16, 4), -100, np.int8)
    model.present(corner, np.full(16, 4))
    assert model.infer(corner[:1]).classes == [4]
    assert not model.weights[3].any()


def test_a_sample_that_does_not_learn_changes_no_register():
    core = machine(4, Hinge(), classes=3, **STANDARD)
    model = model_of(core)
    model.present(*noise(core, 50), learn=False)
    model.present(noise(core, 2)[0], np.array([3, -1]))
    assert RateState(*model.registers) == RateState()


def test_a_balanced_run_never_stops_early_or_converges():
    inputs, labels = np.array([[-100], [100]], np.int8), np.array([0, 1])
    plain = machine(1, Hinge(), **STANDARD)
    run = train(model_of(plain), inputs, labels, 200)
    assert run.converged
    assert run.epochs < 200
    balanced = replace(plain, rule=Hinge(balance=True, class_counts=(1, 1)))
    run = train(model_of(balanced), inputs, labels, 200)
    assert (run.converged, run.epochs, run.updates_by_epoch[-1]) == (False, 200, 0)


def test_a_core_with_the_earlier_arithmetic_has_other_fingerprints():
    core, released, released_settings = machine(2, Hinge(), **STANDARD), 0x55AB63C9, 0xD526C56B
    assert earlier_fingerprint(core) == released != fingerprint(core)
    assert settings_fingerprint(core) != released_settings


def test_shares_lie_between_1_and_256():
    core = machine(1, Hinge(balance=True, class_counts=(10**6, 10, 0, 30)), classes=4)
    assert core.rule.shares(core) == (1, 256, 256, 85)


@pytest.mark.parametrize(("shift", "weights"), [(0, [64, 512]), (3, [8, 64]), (15, [1, 4])])
def test_the_rate_shift_stops_at_the_lowest_rate(shift, weights):
    model = model_of(machine(1, Hinge(), **STANDARD))
    model.shift_rate(shift)
    model.present(np.array([[8]], np.int8), np.array([1]))
    assert model.weights.tolist() == [weights]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"registers": RateState(age=63)}, "age holds 64 to"),
        ({"registers": RateState(fast=1024)}, "fast holds 0 to 1,023"),
        ({"balance": True}, "how common each class is"),
        ({"balance": True, "class_counts": (0, 0)}, "how common each class is"),
        ({"input_exponent": 10**9}, "exponent"),
        ({"spare_classes": 1}, "spare classes"),
        ({"margin": -1}, "negative"),
    ],
)
def test_impossible_state_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        machine(rule=Hinge(**fields), **STANDARD)
