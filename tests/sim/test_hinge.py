"""The hinge rule's Verilog, against its model."""

import numpy as np
import pytest

from machines import machine, noise
from mark1_golden import Format, Hinge
from mark1_golden.rules.rate_control import LATE_STATES, SHIFT_AGES, RateState
from mark1_sim import verify
from signoff_cases import all_but

STANDARD = {"input_format": Format(8, 5), "weight_format": Format(16, 11)}
SHAPES = {
    "one unit": {},
    "three units": {"classes": 3},
    "folded": {"inputs": 9, "classes": 5, "lanes": 2},
    "one lane": {"inputs": 17, "lanes": 1},
    "no stages": {"classes": 4, "pipeline": 0},
    "balanced": {"classes": 3, "rule": Hinge(balance=True, class_counts=(5, 2, 3))},
    "balanced trainer": {"memory": 64, "rule": Hinge(balance=True, class_counts=(1, 9))},
    "rounded steps": {"weight_format": Format(7, 3), "input_format": Format(9, 5, signed=False)},
    "one-bit inputs": {"input_format": Format(1, signed=False), "classes": 3},
    "axi": {"classes": 3, "lanes": 2, "bus": "axi"},
}


def hinge(inputs=3, rule=None, **options):
    return machine(inputs, rule or Hinge(), **STANDARD | options)


def mixed_samples(core, rows=40):
    """Of every size, and mostly learnable, so that gaps fall on each side of the margin."""
    inputs, labels = noise(core, rows)
    inputs >>= np.arange(rows, dtype=inputs.dtype)[:, None] % 3
    learnable = inputs[:, np.arange(core.classes) % core.inputs].argmax(axis=1)
    return inputs, np.where(np.arange(rows) % 8, learnable, labels)


@pytest.mark.parametrize("shape", all_but(SHAPES, "axi"))
def test_the_verilog_equals_the_model(shape):
    core = hinge(**shape)
    assert verify(core, *mixed_samples(core), epochs=4).failure is None


@pytest.mark.parametrize("age", SHIFT_AGES[1:-1])
def test_the_rate_halves_at_each_level(age, no_late_copy):
    core = hinge(rule=Hinge(registers=RateState(age=age - 5)))
    assert verify(core, *mixed_samples(core), epochs=1).failure is None


@pytest.mark.parametrize("shape", [{}, {"delay": 8}], ids=str)
def test_spare_classes_wait_for_their_first_label(shape, no_late_copy):
    core = hinge(classes=5, rule=Hinge(spare_classes=2), **shape)
    inputs, labels = mixed_samples(core)
    labels[:30] %= 3
    labels[30:] = np.where(labels[30:] == 3, 4, labels[30:])
    verdict = verify(core, inputs, labels, epochs=2)
    assert verdict.failure is None
    assert 3 not in verdict.train_classes


def test_late_states_are_reached_on_a_copy_or_named():
    core = hinge(classes=3)
    verdict = verify(core, *mixed_samples(core), epochs=1)
    middle_age, *others = LATE_STATES
    assert middle_age in verdict.not_checked
    assert list(verdict.checked_on_copy) == others


def test_a_balanced_trainer_runs_every_epoch(only_training):
    core = hinge(1, Hinge(balance=True, class_counts=(1, 1), margin=0), memory=2)
    verdict = verify(core, np.array([[-100], [100]], np.int8), np.array([0, 1]), epochs=5)
    assert verdict.failure is None
    assert (verdict.run.epochs, verdict.run.updates_by_epoch[-1]) == (5, 0)
    assert not verdict.run.converged
