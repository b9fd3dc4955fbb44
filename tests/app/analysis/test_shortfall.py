"""The default rule need not converge, so a poor score is what calls for advice."""

import re

import numpy as np
import pytest

import mark1
from mark1.analysis.advice import Adviser

ADVICE = re.compile(r"With (--.*?), training .*?gets (\d+) of (\d+)")


def write_files():
    rng = np.random.default_rng(0)
    points = rng.standard_normal((200, 2))
    amounts = np.array([*range(10, 100), 900, 950, 990, 1500, 2000, 3000])
    rare = np.arange(200) < 10
    tables = {
        "tail.csv": (amounts, amounts > 1000),
        "rare.csv": (points + 0.8 * rare[:, None], rare),
        "quadrants.csv": (points, points.prod(axis=1) > 0),
    }
    for name, columns in tables.items():
        np.savetxt(name, np.column_stack(columns), "%g", ",")


@pytest.fixture
def said(cli, monkeypatch):
    monkeypatch.setattr("mark1.analysis.diagnosis.SECONDS", 600)
    write_files()
    return lambda line: " ".join(cli(f"train {line}").stdout.split())


@pytest.mark.parametrize(
    ("name", "advised"),
    [("tail.csv", "--input-bits"), ("rare.csv", "--balance"), ("quadrants.csv", "--tables")],
)
def test_a_poor_default_run_gets_advice_that_works(said, cli_json, name, advised):
    advice = ADVICE.findall(said(name))
    assert any(advised in options for options, *_ in advice)
    for options, right, rows in advice:
        assert cli_json(f"train {name} {options}")["train_accuracy"] == int(right) / int(rows)


def test_advice_to_balance_says_what_the_rare_class_gains(said, cli_json):
    pattern = r"With (--balance.*?), training .*? In class 1, it gets (\d+) of 10 "
    options, hits = re.search(pattern, said("rare.csv")).groups()
    before, after = (cli_json(f"train rare.csv {more}")["confusion"] for more in ("", options))
    assert before[1][1] < after[1][1] == int(hits)


def test_classes_of_one_size_are_not_advised_to_balance(said):
    advice = ADVICE.findall(said("quadrants.csv"))
    assert advice
    assert not any("--balance" in options for options, *_ in advice)


@pytest.mark.parametrize("rule", ["hinge", "classic"])
def test_a_layer_that_only_learns_noise_by_heart_is_not_advised(said, cli_json, rule):
    noise = np.random.default_rng(0).standard_normal((200, 4))
    np.savetxt("noise.csv", np.c_[noise, np.arange(200) % 2], "%g", ",")
    assert cli_json("train noise.csv --tables 16")["train_accuracy"] > 0.7
    advised = {
        options.split()[0] for options, *_ in ADVICE.findall(said(f"noise.csv --rule {rule}"))
    }
    assert advised <= {"--rule", "--balance", "--input-bits"}


def test_a_layer_is_advised_for_a_truth_table_though_no_row_follows_from_the_rest():
    bits = np.arange(16)[:, None] >> np.arange(4) & 1
    assert (
        "--a-units" in mark1.train((bits, bits.sum(axis=1) % 2), rule="classic").diagnosis.message
    )


def test_a_good_run_gets_no_advice():
    assert mark1.train("iris").advice is None


@pytest.mark.parametrize("seed", [0, 2, 8])
def test_one_clipped_value_in_noise_is_no_reason_for_wider_inputs(seed):
    noise = np.random.default_rng(seed).standard_normal((400, 3))
    noise[0, 0] = 9
    result = mark1.train((noise, np.arange(400) % 2))
    assert result.clipped["train"]
    assert Adviser(result.job, seconds=600).wider_inputs() is None
