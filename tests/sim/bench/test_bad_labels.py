"""A label past the last class teaches nothing, in the model and in the circuit."""

import numpy as np
import pytest

from machines import machine, noise
from mark1_golden import RULES, Format, model_of, train
from mark1_hdl import to_verilog
from mark1_sim import verify
from signoff_cases import all_but


@pytest.mark.parametrize("classes", [2, 6])
@pytest.mark.parametrize("rule", RULES)
def test_the_model_answers_and_learns_nothing(rule, classes):
    core = machine(classes=classes, rule=rule, weight_format=Format(24, 8))
    inputs, labels = noise(core, 20)
    model, untouched = model_of(core), model_of(core)
    for each in model, untouched:
        train(each, inputs, labels, 2)
    trace = model.present(inputs, np.resize([classes, 7, 9, 255, -1], 20))
    assert np.array_equal(trace.sums, untouched.infer(inputs).sums)
    assert not trace.updated.any()
    assert np.array_equal(model.weights, untouched.weights)
    assert np.array_equal(model.kept, untouched.kept)
    assert np.array_equal(model.registers, untouched.registers)


@pytest.mark.parametrize("rule", RULES)
def test_the_models_trainer_does_not_store_them(rule):
    core = machine(classes=3, rule=rule, memory=20, reshuffle=True, weight_format=Format(24, 8))
    inputs, labels = noise(core, 20)
    labels[::3] = 3
    mixed, clean = model_of(core), model_of(core)
    good = labels < 3
    assert train(mixed, inputs, labels, 3) == train(clean, inputs[good], labels[good], 3)
    assert np.array_equal(mixed.weights, clean.weights)


CORES = {
    "one clock": machine(classes=3, pipeline=0),
    "averaged": machine(3, classes=3, lanes=2, rule="averaged"),
    "voted": machine(classes=3, rule="voted", vectors=3),
    "hinge": machine(classes=3, rule="hinge", weight_format=Format(24, 12)),
    "hinge, wishbone": machine(
        classes=3, rule="hinge", bus="wishbone", weight_format=Format(24, 12)
    ),
    "pocket": machine(classes=3, rule="pocket", memory=8),
    "axi with a trainer": machine(3, classes=3, lanes=2, bus="axi", memory=8),
}
"""On a bus, any label fits the port, so every other test of a core behind one checks this too."""


@pytest.mark.parametrize("core", all_but(CORES, "hinge, wishbone", "axi with a trainer"))
def test_the_circuit_does_the_same(core, no_late_copy):
    assert verify(core, *noise(core, 4), epochs=1).failure is None


def test_verify_finds_a_core_that_learns_from_them(tmp_path, monkeypatch):
    core = machine(classes=3)
    with monkeypatch.context() as patch:
        patch.setattr(type(core), "label_values", 3)  # so the core is built with no check
        (tmp_path / "core.v").write_text(to_verilog(core))
    verdict = verify(core, *noise(core, 4), epochs=1, rtl=tmp_path / "core.v")
    assert verdict.failure.startswith("labels past the last class, sample")
