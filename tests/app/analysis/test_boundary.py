"""Whoever applies the printed boundary, or the JSON, to the data gets the machine's answers."""

import re

import numpy as np
import pytest

import mark1

pytestmark = pytest.mark.filterwarnings("ignore::mark1.InputLossWarning")

LIMIT = re.compile(r"(x\d): (\S+) to ([^\s,]+)(?:, in steps of (\S+) from (\S+))?")


@pytest.fixture(autouse=True)
def no_advice(monkeypatch):
    """Advice takes trial runs, which are far longer than these."""
    monkeypatch.setattr("mark1.analysis.advice.MOST_WORK", 10)


def long_tailed(seed, rows=300, offset=0.0):
    random = np.random.default_rng(seed)
    features = random.lognormal(0, 1.5, (rows, 2))
    return features + offset, (features[:, 0] > features[:, 1]).astype(int)


def stepped(values, step, offset):
    steps = (values - offset) / step
    return offset + step * np.sign(steps) * np.floor(abs(steps) + 0.5)


def by_the_text(text, features):
    values = {f"x{n + 1}": column for n, column in enumerate(features.T)}
    for name, low, high, step, offset in LIMIT.findall(text):
        values[name] = values[name].clip(float(low), float(high))
        if step:
            values[name] = stepped(values[name], float(step), float(offset))
    return eval(re.search(r"boundary +1 if (.*), else 0", text)[1], values).astype(int)


def by_the_json(result, features):
    limits = result["limits"]
    if limits["needs_clipping"]:
        features = features.clip(limits["low"], limits["high"])
    if limits["needs_rounding"]:
        features = stepped(features, np.array(limits["step"]), result["scaling"]["offset"])
    if "votes" in result:
        votes = result["votes"][0]
        return sum(v["count"] * np.sign(features @ v["weights"] + v["bias"]) for v in votes) > 0
    return features @ result["weights"][0] + result["bias"][0] > 0


@pytest.mark.parametrize("rule", ["classic", "averaged", "voted"])
@pytest.mark.parametrize("offset", [0, 1.7e9])
@pytest.mark.parametrize("seed", range(3))
def test_text_and_json_give_the_machines_answers(rule, offset, seed):
    training, test = long_tailed(seed, offset=offset), long_tailed(seed + 10, offset=offset)
    result = mark1.train(training, test=test, rule=rule, epochs=3)
    ties = result.limits["ties"]
    assert sum(ties.values()) <= 1
    assert any(result.limits["changed_answers"].values())
    for part, (features, _) in {"train": training, "test": test}.items():
        answers = mark1.predict(result.model, features)
        assert (by_the_json(result.to_json(), features) != answers).sum() <= ties[part]
        if rule != "voted":
            assert (by_the_text(str(result), features) != answers).sum() <= ties[part]


def test_clipping_in_the_test_set_alone_is_shown(tmp_path):
    result = mark1.train("watermelon", test=([[500, 20]], [1]), report=tmp_path / "report.html")
    assert result.limits == {
        "low": [0, 0],
        "high": [127, 127],
        "step": [1, 1],
        "changed_answers": {"train": 0, "test": 1},
        "ties": {"train": 0, "test": 0},
        "needs_clipping": True,
        "needs_rounding": False,
    }
    for text in (str(result), (tmp_path / "report.html").read_text()):
        assert "clipped to its limits, which changes 1 test answer:" in text
        assert "weight: 0 to 127\n" in text


def test_clipping_that_changes_no_answer_is_left_out():
    result = mark1.train("watermelon", test=([[500, 5]], [1]))
    assert result.clipped["test"] == 1
    assert (result.limits["needs_clipping"], result.limits["needs_rounding"]) == (False, False)
    assert (
        dict(result.summary())["boundary"] == dict(mark1.train("watermelon").summary())["boundary"]
    )


def test_a_tie_that_decimals_cannot_settle_is_named():
    random, named = np.random.default_rng(0), 0
    for _ in range(40):
        data = random.integers(0, 6, (30, 2)), random.integers(0, 2, 30)
        result = mark1.train(data, rule="classic", epochs=1, input_bits=3)
        text = str(result)
        differing = (by_the_text(text, data[0]) != mark1.predict(result.model, data[0])).any()
        if "too close for decimals" in " ".join(text.split()):
            named += 1
        else:
            assert not differing
    assert 0 < named < 20


@pytest.mark.parametrize(("data", "lines"), [("iris", 4), ("wine", 1)])
def test_the_accuracy_leads_and_a_long_boundary_takes_one_line(data, lines):
    summary = dict(mark1.train(data, epochs=1).summary())
    assert next(iter(summary)) == "accuracy"
    assert min(len(summary["boundary"].splitlines()), 4) == lines
