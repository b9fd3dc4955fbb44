"""`mark1 adapt`, on a log whose classes swap half way through."""

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import mark1
import mark1_hdl
from mark1.cli import main
from mark1.design.log import rows_to_learn
from mark1_golden import model_of

X = np.random.default_rng(0).integers(-50, 50, (400, 2))
BEFORE = np.where(X[:, 0] > X[:, 1], "hot", "cold")
Y = np.concatenate([BEFORE[:200], np.where(BEFORE[200:] == "hot", "cold", "hot")])


def trained(**options):
    return mark1.train((X, BEFORE), **{"rule": "classic", "epochs": 3} | options).model


def run(*words):
    return CliRunner().invoke(main, ["adapt", *map(str, words)])


@pytest.fixture
def files(tmp_path):
    def write(labels=Y):
        model, log = tmp_path / "model.json", tmp_path / "log.csv"
        mark1.save_model(trained(), model)
        log.write_text("".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, labels, strict=False)))
        return model, log

    return write


@pytest.mark.parametrize("every", [1, 3])
@pytest.mark.parametrize(
    "options",
    [{}, {"rule": "hinge"}, {"rule": "averaged", "forget": 10}, {"rule": "voted", "vectors": 4}],
)
def test_each_row_is_answered_before_it_is_learned(options, every):
    model = trained(**options)
    result = mark1.adapt(model, (X, Y), label_every=every)
    inputs = model.scaling.encode(X, model.machine.input_format).inputs
    golden, labels, hits = model_of(model.machine), (Y == "hot").astype(int), 0
    learned = rows_to_learn(result.log, every, seed=0)
    assert (learned // every).tolist() == list(range(len(X[::every])))
    for row in range(len(X)):
        hits += golden.infer(inputs[[row]]).classes[0] == labels[row]
        if row in learned:
            golden.present(inputs[[row]], labels[[row]])
    assert result.accuracy == hits / len(X)
    assert result.frozen_accuracy == np.mean(mark1.predict(model, X) == Y)
    assert (result.labelled, result.learned) == (400, len(X[::every]))
    assert result.updates == golden.updates
    assert result.model.machine.initial_weights == tuple(map(tuple, golden.weights.tolist()))


@pytest.mark.parametrize(("classes", "every"), [(2, 10), (2, 2), (5, 10), (3, 3)])
def test_every_class_is_learned_when_the_labels_take_turns(classes, every):
    labels = np.arange(3000) % classes
    log = labels[:, None], labels
    result = mark1.adapt(mark1.train(log, epochs=1).model, log, label_every=every)
    given = np.bincount(labels[rows_to_learn(result.log, every, seed=0)])
    assert given / result.learned == pytest.approx([1 / classes] * classes, abs=0.07)


def test_only_labels_that_the_core_was_given_are_repeated():
    labels = ["hot", "hot", None, "hot", "cold", None, "cold", "hot"]
    assert mark1.adapt(trained(), (X[:8], labels)).repeat_accuracy == 3 / 6
    once = mark1.adapt(trained(), (X, ["hot"] * 400), label_every=10**30)
    (given,) = rows_to_learn(once.log, 400, seed=0)
    assert once.repeat_accuracy == (399 - given) / 400


def test_repeating_explains_a_high_score_on_noise_in_runs():
    runs = np.repeat(["hot", "cold"] * 2, 100)
    result = mark1.adapt(trained(), (abs(X), runs))
    assert result.frozen_accuracy < 0.6 < 0.9 < result.accuracy
    assert result.repeat_accuracy == 396 / 400
    assert result.explained_by_repeating
    assert "repeating the last one scores 99.0%" in result.notes[-1]


@pytest.mark.parametrize(
    "log",
    [
        (X, Y),
        (X[BEFORE.argsort()], np.sort(BEFORE)),
        (X, np.where(np.arange(400) % 20, "hot", "cold")),
    ],
    ids=["drift", "runs that the model knew already", "a common class, in no runs"],
)
def test_repeating_does_not_explain(log):
    assert not mark1.adapt(trained(epochs=100), log).explained_by_repeating


def test_repeating_does_not_explain_a_figure_that_learning_hardly_changed():
    result = mark1.adapt(trained(epochs=100), (X[BEFORE.argsort()], np.sort(BEFORE)))
    one_wrong = result.log.labels.copy()
    one_wrong[0] ^= 1
    nearly_as_good = replace(result, answers=result.log.labels, frozen_answers=one_wrong)
    assert not nearly_as_good.explained_by_repeating


@pytest.mark.parametrize("circuit", [{}, {"raw_inputs": True}])
def test_other_rows_are_scored_before_and_after_the_log(circuit):
    model = trained()
    result = mark1.adapt(model, (X, Y), test=(X, BEFORE), **circuit)
    assert result.test_accuracy_before == np.mean(mark1.predict(model, X) == BEFORE) > 0.9
    assert result.test_accuracy == np.mean(mark1.predict(result.model, X) == BEFORE) < 0.1


def test_the_test_file_is_read_and_never_replaced(files, tmp_path):
    model, log = files()
    test = tmp_path / "test.csv"
    test.write_text("40,-40,hot\n-40,40,cold\n")
    result = json.loads(run(model, log, "--test", test, "--json").stdout)
    assert (result["test_accuracy_before"], result["test_accuracy"]) == (1, 0)
    assert run(model, log, "--test", test, "--out", test).exit_code == 2


def test_the_curve_shows_the_change(files):
    result = json.loads(run(*files(), "--json").stdout)
    first, *_, last = result["over_time"]
    assert (first["first_row"], first["last_row"], last["last_row"]) == (1, 50, 400)
    assert last["frozen_accuracy"] < 0.1 < 0.8 < min(last["accuracy"], first["frozen_accuracy"])


@pytest.mark.parametrize("gap", ["", " ", "NA", None, float("nan")])
def test_a_row_without_a_label_is_neither_learned_nor_scored(files, gap):
    labels = [y if row % 10 == 5 else gap for row, y in enumerate(Y.tolist())]
    model, log = files(labels)
    result = mark1.adapt(model, log if isinstance(gap, str) else (X, labels))
    alone = mark1.adapt(model, (X[5::10], Y[5::10]))
    assert (result.rows, result.labelled, result.learned) == (400, 40, 40)
    assert (result.accuracy, result.frozen_accuracy) == (alone.accuracy, alone.frozen_accuracy)
    assert result.model.machine == alone.model.machine


def test_a_gap_is_not_one_of_the_rest():
    model = mark1.train((X, np.arange(400) % 3), positive=2, epochs=1).model
    assert mark1.adapt(model, (X[:4], [0, np.nan, 1, 2])).labelled == 3


def test_a_log_can_be_taken_in_two_parts(tmp_path):
    model, half = trained(rule="averaged"), tmp_path / "half.json"
    mark1.adapt(model, (X[:250], Y[:250]), forget=20, out=half)
    whole = mark1.adapt(model, (X, Y), forget=20)
    assert mark1.adapt(half, (X[250:], Y[250:])).model.machine == whole.model.machine


@pytest.mark.parametrize(
    ("training", "circuit"),
    [
        ({}, {"raw_inputs": True}),
        ({"rule": "averaged"}, {"forget": 6, "lanes": 1}),
        ({"rule": "pocket"}, {"bus": "axi"}),
        ({"rule": "hinge"}, {}),
    ],
)
def test_the_verilog_adapts_as_the_model_does(training, circuit):
    model, log = trained(**training), (X[180:240], Y[180:240])
    simulated = mark1.adapt(model, log, sim=True, label_every=2, **circuit)
    modelled = mark1.adapt(model, log, label_every=2, **circuit)
    assert simulated.match, simulated.failure
    assert simulated.updates > 0
    assert simulated.answers.tolist() == modelled.answers.tolist()
    assert simulated.frozen_accuracy == modelled.frozen_accuracy


def test_verilog_that_learns_otherwise_is_a_mismatch(files, tmp_path, monkeypatch):
    model, log = files()
    other = mark1.adapt(model, log, margin=1000, weight_bits=16).design.machine
    verilog = mark1_hdl.to_verilog(other)
    monkeypatch.setattr("mark1_sim.simulators.verilog.to_verilog", lambda _: verilog)
    out, page = tmp_path / "out.json", tmp_path / "page.html"
    result = run(model, log, "--out", out, "--report", page, "--sim")
    assert result.exit_code == 1
    assert "following the log, sample" in result.stderr
    assert "does not match" in page.read_text()
    assert not out.exists()


def test_the_report_plots_both_cores(files, tmp_path):
    model, log = files()
    run(model, log.rename(tmp_path / "<i>.csv"), "--report", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert page.count('<path class="line"') == 2
    assert "<i>" not in page


@pytest.mark.parametrize(
    ("labels", "words", "message"),
    [
        (["hot", "", "warm"], [], "row 3, column 3: the model has no class 'warm'"),
        ([""] * 5, [], "If it is empty in the first rows, add a row of column names"),
        (["NA"] * 5, [], "no row has a label"),
        (Y, ["--label-every", 0], "--label-every must be at least 1"),
        (Y, ["--forget", 8], "--forget is for --rule averaged"),
    ],
)
def test_bad_input(files, labels, words, message):
    result = run(*files(labels), *words)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_model_is_not_replaced(files):
    model, log = files()
    assert "this command reads it" in run(model, log, "--out", model).stderr


def test_options_of_training_are_refused():
    with pytest.raises(mark1.InputError, match="--epochs is not for adapt"):
        mark1.adapt(trained(), (X, Y), epochs=2)
