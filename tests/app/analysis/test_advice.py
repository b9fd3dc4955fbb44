"""Advice is followed as a user would, by adding the printed options to the same command."""

import re

import numpy as np
import pytest

import mark1
from signoff_cases import in_signoff

ADVICE = re.compile(r"With (--.*?), training (converges within)?.*?gets (\d+) of (\d+)")
FILES = {
    "close.csv": [(0, 0), (5, 0), (5.001, 1), (10, 1)],
    "stray.csv": [(1, 0), (2, 1), (100_000, 1)],
    "far.csv": [(1000, 0), (1001, 0), (1002, 1), (1003, 1)],
}


@pytest.fixture(autouse=True)
def files(cli, monkeypatch):
    # A busy computer gives the same advice.
    monkeypatch.setattr("mark1.analysis.diagnosis.SECONDS", 600)
    for name, rows in FILES.items():
        np.savetxt(name, rows, "%g", ",")


def said(cli, line):
    return " ".join(cli(f"train {line}").stdout.split())


def advised(cli, line):
    return {options.split()[0] for options, *_ in ADVICE.findall(said(cli, line))}


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("watermelon --epochs 2", "--epochs"),
        ("watermelon --epochs 2 --weight-bits 5", "--weight-bits"),
        ("watermelon --weight-bits 5", "--weight-bits"),
        ("and --rate 0.125 --weight-frac 0 --margin 0", "--weight-frac"),
        ("watermelon --rule averaged --epochs 8", "--epochs"),
        ("watermelon --rule voted --epochs 7", "--epochs"),
        ("close.csv --rule classic", "--input-bits"),
        ("far.csv --scale none", "--scale"),
        ("xor", "--a-units"),
        ("xor", "--rule"),
        ("xor --a-units 2", "--a-units"),
        ("xor --rule maxover --epochs 5", "--goal"),
        ("stray.csv --rule maxover --scale none", "--rule classic"),
        in_signoff("iris --rule classic", "--rule"),
    ],
)
def test_advice_does_what_it_says(cli, cli_json, line, option):
    before, advice = cli_json(f"train {line}"), ADVICE.findall(said(cli, line))
    assert any(option in options for options, *_ in advice)
    for options, converges, right, rows in advice:
        after = cli_json(f"train {line} {options}")
        assert after["converged"] == bool(converges)
        assert after["train_accuracy"] == int(right) / int(rows)
        assert after["converged"] or after["train_accuracy"] > before["train_accuracy"]


def test_more_epochs_are_not_advised_where_they_fail(cli):
    text = said(cli, "breast-cancer --rule classic --epochs 1000")
    assert "Even 10,000 epochs are not enough, so expect no practical number to do" in text
    advice = [options for options, *_ in ADVICE.findall(text)]
    assert advice
    assert not any(options.startswith("--epochs") for options in advice)


def test_a_run_too_large_to_try_longer_promises_nothing(monkeypatch):
    monkeypatch.setattr("mark1.analysis.advice.MOST_WORK", 10)
    message = mark1.train("watermelon", epochs=2).diagnosis.message
    assert "Runs of more than 2 epochs take too long to try" in message
    assert "--" not in message


@pytest.mark.parametrize("start", ["--model xor.json", "--init 1,1,0"])
def test_options_that_would_be_refused_are_not_advised(cli, start):
    cli("train xor --epochs 1 --out xor.json")
    assert "--a-units" in advised(cli, "xor") - advised(cli, f"xor {start}")


def test_giving_up_a_rare_class_is_not_advised():
    data = [[0]] * 20 + [[1]] * 6, [0] * 24 + [1] * 2
    own, pocket = (mark1.train(data, scale="none", rule=rule) for rule in ("classic", "pocket"))
    assert (own.confusion, pocket.confusion) == ([[20, 4], [0, 2]], [[24, 0], [2, 0]])
    assert "--rule pocket" not in own.diagnosis.message
