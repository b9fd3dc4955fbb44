import json
import os
import shlex
import subprocess
import sysconfig
from pathlib import Path

import click
import numpy as np
import pytest

import mark1
from mark1.analysis import cross_validation
from mark1.analysis.cross_validation import Folds
from mark1.data import from_arrays
from mark1.design import candidates
from mark1.design.prepare import describe
from mark1_fpga.flow.estimate import estimated
from mark1_fpga.flow.targets import TARGETS
from mark1_hdl.buses.timing import sample_period
from mark1_hdl.header import facts


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(candidates, "TABLE_COUNTS", (16, 128))
    monkeypatch.setattr(cross_validation, "MOST_REPEATS", 1)


def points(rows, inputs=2):
    return np.random.default_rng(0).normal(size=(rows, inputs))


def halves(rows=20):
    x = points(rows)
    return x, (x[:, 0] > 0).astype(int)


def keywords(words):
    values = [int(word) if word.isdigit() else word for word in words[1::2]]
    return {flag[2:]: value for flag, value in zip(words[::2], values, strict=True)}


def test_tables_win_on_a_ring_that_no_line_separates():
    x = points(300)
    found = mark1.tune((x, np.hypot(*x.T) > 1.2))
    assert "--tables" in found.best.options
    assert found.best.accuracy == max(trial.accuracy for trial in found.trials) > 0.9
    assert found.logistic_regression.accuracy < 0.65
    assert found.beats_chance


def test_random_labels_score_as_guessing_does_though_tables_can_learn_them_all():
    data = points(200, inputs=20), np.arange(200) % 2
    assert mark1.train(data, rule="hinge", tables=128).train_accuracy > 0.95
    assert mark1.tune(data).best.accuracy < 0.62


def subjects(count, rows):
    """Each one's rows are alike, and its label has nothing to do with them."""
    random, subject = np.random.default_rng(2), np.repeat(np.arange(count), rows)
    return subject, random.normal(size=(count, 8))[subject] + 0.2 * points(len(subject), 8)


def test_nothing_is_learned_from_subjects_that_come_one_after_another():
    subject, x = subjects(20, 15)
    found = mark1.tune((x, subject % 2))
    assert found.best.accuracy < 0.75
    assert found.standard_error > 0.05  # Twice what as many independent rows would give.
    assert not found.beats_chance


def test_subjects_sorted_by_class_are_not_both_learned_and_held_out():
    subject, x = subjects(22, 15)
    folds = Folds.of(from_arrays(x, subject // 11), seed=0)
    for learned, held_out in folds.splits:
        assert set(subject[learned]).isdisjoint(subject[held_out])
        assert len(learned) > 0.55 * len(subject)


def test_subjects_whose_rows_are_mixed_are_held_out_by_group(cli_json):
    subject, x = subjects(20, 15)
    spellings = "p", "P", " p"
    rows = [
        f"0,{spellings[n % 3]}{subject[n]},{','.join(map(str, x[n]))},{subject[n] % 2}"
        for n in np.random.default_rng(0).permutation(300)
    ]
    Path("log.csv").write_text("\n".join(["spare,person,a,b,c,d,e,f,g,h,label", *rows]))
    found = cli_json("tune log.csv --group person --drop spare")
    assert found["best"]["accuracy"] < 0.75
    assert not found["beats_chance"]
    assert " --drop spare,person " in found["command"]


def test_a_class_in_one_group_scores_nothing_and_is_named():
    x, labels = halves(60)
    labels[:4] = 2
    found = mark1.tune((np.c_[np.arange(60) // 20, x], labels), group=1, balance=True)
    assert len(found.folds.splits) == 3
    assert found.best.class_accuracies[2] == 0
    assert "class 2" in found.folds.notes[0]


def test_one_run_of_a_class_is_doubted_only_if_its_rows_resemble_their_neighbours():
    labels = np.repeat([0, 1], 100)
    steady, wandering = (
        Folds.of(from_arrays(x + 9 * labels[:, None], labels), seed=0)
        for x in (points(200), points(200).cumsum(axis=0))
    )
    assert (len(steady.notes), len(wandering.notes)) == (0, 1)


def test_the_error_is_that_of_the_mean_of_the_folds():
    folds = Folds.of(from_arrays(points(1000), np.arange(1000) % 2), seed=0)
    percents = np.array([50, 60, 70, 80, 100])
    score = folds.score(np.c_[percents, percents])
    assert score.standard_error == pytest.approx(percents.std(ddof=1) / 100 / 5**0.5)
    assert 0 < folds.score(folds.scored).standard_error < 0.002


@pytest.mark.parametrize("name", ["-it's $(touch x); a.csv", "two\nlines\x1b.csv", "./iris"])
def test_the_command_runs_as_printed(cli, tmp_path, name):
    rows = [f"{'ab'[label]},{a:.3f},{b:.3f}" for (a, b), label in zip(*halves(), strict=True)]
    (tmp_path / name).write_text("\n".join(["the $kind,u,v", *rows]))
    shown = cli(["tune", "--label", "the $kind", "--target", "ice40-up5k", "--", name]).stdout
    assert "estimates" in shown
    assert "\x1b" not in shown
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    train, generate = shown.splitlines()[-2:]
    line = f"{train} > /dev/null && {generate} --json"
    output = subprocess.check_output(["bash", "-c", line], env=os.environ | {"PATH": path})
    assert len(json.loads(output)["scaling"]["scale"]) == 2
    assert {each.name for each in tmp_path.iterdir()} == {Path(name).name, "model.json", "core"}


@pytest.mark.parametrize("circuit", ["", "--bus wishbone --raw-inputs"])
def test_each_trials_commands_make_the_trained_core_that_it_describes(
    cli, cli_json, monkeypatch, circuit
):
    def described(data, *, out, name, skeleton, **options):
        cores.append(describe(data, **options).machine)
        raise click.exceptions.Exit  # Converting it would add only time.

    cores, x = [], (100 * points(60, inputs=6)).round()
    np.savetxt("log.csv", np.c_[x, x[:, 0] > 0], fmt="%d", delimiter=",")
    monkeypatch.setattr("mark1.commands.generate.generate", described)
    monkeypatch.setattr(candidates, "TABLE_COUNTS", (16, 256))
    found = cli_json(f"tune log.csv --target ice40-up5k {circuit}")
    assert found["best"] in found["trials"]
    assert found["smallest"] == found["cheapest"]
    assert found["command"] == " && ".join(found["best"]["commands"])
    for trial in found["trials"]:
        for line in trial["commands"]:
            cli(shlex.split(line)[1:])
        (core,), stated = cores, facts(cores[0])
        assert np.any(cores.pop().initial_weights)
        assert (core.has_bus, bool(core.conditioning)) == (bool(circuit), bool(circuit))
        assert trial["estimate"] == estimated(core, TARGETS["ice40-up5k"])._asdict()
        assert trial["clocks"] == sample_period(core)
        assert trial["answers_per_second"] == found["clock_mhz"] * 10**6 // sample_period(core)
        assert stated["update"].startswith(f"{trial['update_clocks']} clock")
        assert trial["estimate"]["dsps"] <= 8
        assert trial["estimate"]["brams"] <= 30
    assert "block RAMs" in found["left_out"]["--rule hinge --tables 256"]


def test_the_best_trials_params_suit_the_estimator():
    best = mark1.tune(halves(), input_bits=6, positive=1).best
    assert best.params == keywords(best.name.split()) | {"input_bits": 6}
    assert mark1.FixedPointPerceptron(**best.params).fit(*halves()).score(*halves()) > 0.9


def test_a_serial_core_shares_its_training_and_is_the_smallest(monkeypatch):
    def answers(options, *parts):
        runs.append(options)
        return cross_validation.core_answers(options, *parts)

    runs = []
    monkeypatch.setattr("mark1.commands.tune.core_answers", answers)
    monkeypatch.setattr(candidates, "TABLE_COUNTS", ())
    x = points(60, inputs=8)
    found = mark1.tune((x, x[:, 0] > 0), balance=True)
    parallel, serial = found.trials
    assert len(runs) == len(found.folds.splits)
    assert (found.best, found.smallest) == (parallel, serial)
    assert serial.params == parallel.params | {"serial": True}
    assert serial.accuracy == parallel.accuracy
    assert serial.answers_per_second < parallel.answers_per_second


def test_a_part_with_too_few_multipliers_leaves_the_serial_cores():
    found = mark1.tune((points(40), np.arange(40) % 10), target="ice40-up5k")
    assert "10 DSPs" in found.left_out["--rule hinge"]
    assert "--rule hinge --serial" in [trial.name for trial in found.trials]


def test_a_part_that_holds_no_core_is_an_error_with_the_reasons():
    with pytest.raises(mark1.InputError, match=r"(?s)none of the cores.*classic: .* block RAMs"):
        mark1.tune((points(80, inputs=300), np.arange(80) % 40), target="ice40-up5k")


def test_a_neglected_class_is_named_and_balance_finds_it():
    x, labels = points(400), np.arange(400) < 16
    x[labels] += 1
    plain, balanced = (mark1.tune((x, labels), balance=balance) for balance in (False, True))
    assert "--balance" in plain.notes[-1]
    assert "--balance" in balanced.best.options
    assert balanced.best.balanced_accuracy > plain.best.balanced_accuracy + 0.1


def test_a_class_of_one_sample_is_held_out_like_any_other():
    x, labels = halves()
    labels[0] = 2
    found = mark1.tune((x, labels))
    assert found.logistic_regression.class_accuracies[2] == 0
    assert 0.7 <= found.best.accuracy <= 0.95


def test_large_data_is_sampled_with_its_rare_class_kept_but_not_overweighted():
    labels = (np.arange(1_000_000) < 10).astype(int)
    folds = Folds.of(from_arrays(points(len(labels), 1), labels), seed=0)
    assert np.bincount(folds.labels).tolist() == [19_999, 10]
    (score,) = folds.scores([lambda training, test: np.zeros_like(test.labels)])
    assert (score.accuracy, score.balanced_accuracy) == (0.99999, 0.5)


def test_the_units_of_the_features_do_not_matter():
    x, labels = halves()
    usual, huge = (mark1.tune((x * 2.0**exponent, labels)) for exponent in (0, 900))
    assert huge.to_json() == usual.to_json()


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("xor", {}, "too few samples"),
        ((points(12), np.arange(12) == 0), {}, "too few samples"),
        ((np.c_[np.ones(20), points(20)], halves()[1]), {"group": 1}, "too few groups"),
        ((np.c_[halves()[1], points(20)], halves()[1]), {"group": 1}, "too few groups"),
        (halves(), {"group": 3}, "holds the labels"),
        ("iris", {"group": "person"}, "no column 'person'"),
        ("iris", {"raw_inputs": True}, "^[^\n]*whole number[^\n]*$"),
        ("iris", {"rule": "voted"}, "takes no --rule"),
        ("iris", {"targte": "ecp5-25k"}, "did you mean target"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.tune(data, **options)
