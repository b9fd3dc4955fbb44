"""What a result says of its classes, its rule and its label column."""

from pathlib import Path

import numpy as np
import pytest

import mark1
from mark1.analysis.scores import hidden_by_accuracy

RARE = np.arange(100.0)[:, None], ["ok"] * 95 + ["fault"] * 5
NEVER_A_FAULT = {"frozen": True, "init": [0, 1]}


def test_a_class_that_is_never_found_is_shown():
    result = mark1.train(RARE, test=([[1], [99]], ["ok", "fault"]), **NEVER_A_FAULT)
    assert (result.confusion, result.test_confusion) == ([[0, 5], [0, 95]], [[0, 1], [0, 1]])
    assert [line.strip() for line in str(result).splitlines()[:5]] == [
        "accuracy  95 of 100 (95.0%) on the training set",
        "class 'fault': 0 of 5 (0.0%)",
        "class 'ok': 95 of 95 (100.0%)",
        "always answering 'ok' scores 95 of 100 (95.0%)",
        "1 of 2 (50.0%) on the test set",
    ]


@pytest.mark.parametrize(
    ("hits", "sizes", "shown"),
    [
        ([95, 5], [95, 5], False),
        ([48, 47], [50, 50], False),
        ([95, 4], [95, 5], True),
        ([855, 90], [900, 100], True),
        ([7, 0], [7, 0], True),
    ],
)
def test_hits_are_shown_where_accuracy_hides_them(hits, sizes, shown):
    assert bool(hidden_by_accuracy(hits, sizes, "ab")) == shown


def test_the_worst_of_many_classes_is_shown():
    lines = hidden_by_accuracy([9] * 29 + [0], [9] * 30, range(30))
    assert "  class 29: 0 of 9 (0.0%)" in lines
    assert len(lines) == 12


def test_each_key_is_an_attribute():
    result = mark1.train("and", test="or", rule="voted")
    for key, value in result.to_json().items():
        assert getattr(result, key) == value


@pytest.mark.parametrize(
    ("options", "rule", "line"),
    [
        ({}, "classic", "classic"),
        ({"rule": "pocket"}, "pocket", "pocket"),
        ({"rule": "averaged", "frozen": True}, "averaged", "averaged, then frozen"),
        ({"init": "1,1,-1.5", "frozen": True}, "frozen", "frozen"),
    ],
)
def test_the_rule_is_named(options, rule, line):
    result = mark1.train("and", **options)
    assert result.rule == rule
    assert ("rule", line) in result.summary()


@pytest.mark.parametrize(
    ("header", "options", "label"),
    [("a,b,c\n", "", "c"), ("a,b,c\n", "--label a", "a"), ("", "", 3), ("", "--label 2", 2)],
)
def test_the_label_column_is_named(cli, cli_json, header, options, label):
    Path("t.csv").write_text(header + "0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    assert cli_json(f"train t.csv {options}")["label"] == label
    assert f", label column {label!r}\n" in cli(f"train t.csv {options}").stdout


def test_size_does_not_give_up_a_rare_class():
    data = np.arange(200.0)[:, None], [0] * 198 + [1] * 2
    sweep = mark1.size(data, test=data, rule="pocket", epochs=30, tolerance=0.02)
    assert any(trial.hits == (198, 0) for trial in sweep.trials)
    assert sweep.smallest.hits[1] == sweep.reference.hits[1] > 0


def test_size_shows_a_class_that_is_never_found():
    assert "class 'fault': 0 of 5" in str(
        mark1.size(RARE, test=RARE, input_bits=8, **NEVER_A_FAULT)
    )
