"""--forget, from the model's arithmetic to the Verilog, and what generate says of adapting."""

import numpy as np
import pytest

import mark1
import mark1_sim
from machines import machine, noise
from mark1_golden import Format, model_of


@pytest.fixture(scope="module")
def trained():
    return mark1.train("iris", rule="averaged", epochs=5).model


@pytest.mark.parametrize(("forget", "window"), [(1, 2), (5, 6), (8, 8), (10, 10)])
def test_totals_halve_at_the_window(forget, window):
    core = machine(rule="averaged", forget=forget)
    inputs, labels = noise(core, 50)
    model, totals, count = model_of(core), np.zeros(3, np.int64), 0
    for row in range(50):
        model.present(inputs[row : row + 1], labels[row : row + 1])
        totals, count = totals + model.weights[0], count + 1
        if count == window:
            totals, count = totals // 2, count // 2
        assert model.kept[0, 0].tolist() == [*totals, count]
    assert core.count_format.bits == (window - 1).bit_length()


@pytest.mark.parametrize(("forget", "classes"), [(2, 2), (6, 3), (5000, 2)])
def test_the_verilog_forgets_as_the_model_does(forget, classes):
    core = machine(
        3, rule="averaged", forget=forget, classes=classes, lanes=2, weight_format=Format(8)
    )
    verdict = mark1_sim.verify(core, *noise(core, 20), epochs=2)
    assert verdict.match, verdict.failure
    (halving,) = model_of(core).late_states()
    assert halving not in verdict.not_checked


@pytest.mark.parametrize(("options", "window"), [({"forget": 99}, 100), ({"count_bits": 6}, 64)])
def test_a_trained_model_keeps_its_mean(trained, tmp_path, options, window):
    core = mark1.generate(model=trained, out=tmp_path, **options).design.machine
    (before, count), (after, half) = model_of(trained.machine).answer(), model_of(core).answer()
    assert (count, half) == (750, window // 2)
    assert abs(after / half - before / count).max() <= 1 / window
    assert core.initial_weights == trained.machine.initial_weights
    assert f"when it passes {window - 1} " in (tmp_path / "mark1.md").read_text()


def test_a_model_file_keeps_the_window_until_another_is_given(tmp_path):
    path = tmp_path / "model.json"
    mark1.train("iris", rule="averaged", forget=20, epochs=2, out=path)
    for options, window in [({}, 20), ({"forget": 300}, 300), ({"count_bits": 3}, 8)]:
        model = mark1.train("iris", model=path, epochs=1, **options).model
        assert model.machine.rule.window == window


def test_the_estimator_forgets():
    x, y = np.tile([[-1.0], [1.0]], (200, 1)), np.tile([0, 1], 200)
    for forget, answers in [(None, [0, 1]), (8, [1, 0])]:
        learner = mark1.FixedPointPerceptron(rule="averaged", forget=forget, epochs=1).fit(x, y)
        assert learner.partial_fit(x[:40], 1 - y[:40]).predict(x[:2]).tolist() == answers


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "averaged", "forget": 8, "count_bits": 4}, "cannot go with --forget"),
        ({"rule": "voted", "forget": 8}, "--forget is for --rule averaged"),
        ({"rule": "averaged", "forget": 0}, "--forget must be"),
    ],
)
def test_refused(options, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.train("and", **options)


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"rule": "classic"}, None),
        ({"rule": "averaged", "forget": 256}, None),
        ({"rule": "averaged"}, "averaged will adapt slowly"),
        ({"rule": "voted", "vectors": 2}, "voted will adapt slowly"),
        ({"rule": "maxover"}, "maxover will not adapt"),
    ],
)
def test_generate_says_which_rules_adapt_badly(tmp_path, options, warning):
    notes = mark1.generate("and", out=tmp_path, **options).notes
    said = [note.split(",")[0] for note in notes if "adapt" in note]
    assert said == ([warning] if warning else [])
