import numpy as np
import pytest

import mark1
from mark1.analysis import cross_validation
from mark1.design import candidates


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(cross_validation, "MOST_REPEATS", 1)


def formats(trial):
    names = ("input_bits", "input_frac", "weight_bits", "weight_frac")
    return {name: getattr(trial, name) for name in names}


def test_every_trial_is_what_train_gives_with_its_formats():
    sweep = mark1.size("wine", test="wine", epochs=3)
    for trial in sweep.trials:
        result = mark1.train("wine", epochs=3, **formats(trial))
        assert (result.train_accuracy, result.saturations) == (trial.accuracy, trial.saturations)
    assert any(trial.saturations for trial in sweep.trials)
    assert sweep.smallest.accuracy >= sweep.reference.accuracy - 0.01
    assert sweep.smallest.weight_bits < sweep.reference.weight_bits


def test_the_smallest_format_is_named_as_options(cli):
    last_line = cli("size watermelon --input-bits 7").stdout.splitlines()[-1]
    assert last_line.endswith("--input-bits 7 --input-frac 0 --weight-bits 8 --weight-frac 0")


def test_the_advice_holds_on_new_rows_where_any_format_learns_the_training_rows():
    random = np.random.default_rng(0)
    centres, labels = 0.35 * random.normal(size=(3, 40)), random.choice(3, 2060)
    x = centres[labels] + random.normal(size=(2060, 40))
    data, later = (x[:60], labels[:60]), (x[60:], labels[60:])
    sweep = mark1.size(data, epochs=20)
    usual, smallest = (
        mark1.train(data, test=later, epochs=20, **formats(trial))
        for trial in (sweep.reference, sweep.smallest)
    )
    assert sweep.reference.accuracy < 0.9 < usual.train_accuracy
    # A score on 60 rows has a standard error of 5 points, so no choice from it is surer than that.
    assert smallest.test_accuracy > usual.test_accuracy - 0.05


@pytest.mark.parametrize("group", [None, 1])
def test_size_holds_out_the_rows_that_tune_does(monkeypatch, group):
    monkeypatch.setattr(candidates, "TABLE_COUNTS", ())
    x = np.random.default_rng(0).normal(size=(90, 4))
    data = np.c_[np.arange(90) % 7, x], x[:, 0] + x[:, 1] ** 2 > 1
    sweep = mark1.size(data, group=group, input_bits=8, weight_bits=16)
    assert sweep.scored_on == "folds"
    assert sweep.reference.accuracy == mark1.tune(data, group=group).trials[-1].accuracy


def test_the_column_of_groups_is_no_feature(cli_json):
    """It alone gives the labels away, which would score 100%."""
    rows = np.arange(60)
    table = np.c_[rows % 6, np.random.default_rng(0).normal(size=60), rows % 6 > 2]
    np.savetxt("log.csv", table, "%g", ",")
    sweep = cli_json("size log.csv --group 1 --input-bits 8 --weight-bits 16")
    assert sweep["reference"]["accuracy"] < 0.7


def test_a_truth_table_is_scored_on_its_own_rows():
    bits = np.arange(16)[:, None] >> np.arange(4) & 1
    sweep = mark1.size((bits, bits.sum(axis=1) > 2), scale="none", weight_bits=8)
    assert (sweep.scored_on, sweep.smallest.accuracy) == ("training", 1)


def test_groups_cannot_go_with_a_test_file():
    with pytest.raises(mark1.InputError, match="--group cannot go with --test"):
        mark1.size("iris", test="iris", group=1)
