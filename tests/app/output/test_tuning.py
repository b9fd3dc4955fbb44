import re
from dataclasses import replace

import numpy as np

import mark1
from mark1.analysis import cross_validation
from mark1.design import candidates


def test_a_winner_that_would_not_follow_drift_comes_with_one_that_would(monkeypatch):
    monkeypatch.setattr(candidates, "TABLE_COUNTS", ())
    monkeypatch.setattr(cross_validation, "MOST_REPEATS", 1)
    x = np.random.default_rng(0).normal(size=(20, 2))
    found = mark1.tune((x, x[:, 0] > 0))
    assert [trial.follows_drift for trial in found.trials] == [True, True, False, True, True]

    def verdict(classic, averaged, hinge):
        trials = zip(found.trials, (classic, classic, averaged, hinge, hinge), strict=True)
        scored = [replace(trial, accuracy=accuracy) for trial, accuracy in trials]
        return " ".join(str(replace(found, trials=scored)).split())

    other_choice = r"For such data choose (.*?), with ([\d.]+)%"
    assert re.findall(other_choice, verdict(0.8, 0.95, 0.9)) == [("--rule hinge", "90.0")]
    assert re.findall(other_choice, verdict(0.8, 0.85, 0.9)) == []
