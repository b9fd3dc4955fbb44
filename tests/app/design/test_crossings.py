"""Options that meet: the delay, the target, balance, frozen weights and saved models."""

import pytest
from sklearn.datasets import load_iris

import mark1
from mark1.design.prepare import prepare
from mark1_hdl import pipeline_of

IRIS = load_iris(return_X_y=True)


@pytest.mark.parametrize(
    "options",
    [{"balance": True}, {"balance": True, "tables": 4}, {"rate": 0.3, "target": "ecp5-25k"}],
)
def test_auto_is_the_least_delay_of_the_core_as_it_is_finally_sized(options):
    machine = prepare("breast-cancer", delay="auto", epochs=30, **options).machine
    assert machine.delay == pipeline_of(machine).least_delay


def test_the_estimator_generates_the_delay_that_it_learned_with(tmp_path):
    fitted = mark1.FixedPointPerceptron(delay=3, epochs=2).fit(*IRIS)
    assert fitted.generate(tmp_path).to_json()["delay"] == 3
    assert fitted.generate(tmp_path, delay=0).to_json()["delay"] == 0


@pytest.mark.parametrize("options", [{"delay": 3}, {"minimal": True}])
def test_an_estimator_of_any_circuit_can_be_frozen(options, tmp_path):
    fitted = mark1.FixedPointPerceptron(epochs=2, **options).fit(IRIS[0], IRIS[1] == 0)
    core = fitted.generate(tmp_path, frozen=True)
    assert not core.design.machine.learns
    assert core.notes == []


def test_lanes_matter_to_adapt_only_when_they_decide_the_delay():
    model = mark1.train("iris", epochs=2).model
    narrow, wide = (mark1.adapt(model, "iris", delay="auto", lanes=lanes) for lanes in (1, 4))
    assert 0 < narrow.to_json()["delay"] < wide.to_json()["delay"]
    assert narrow.notes == mark1.adapt(model, "iris", delay=narrow.delay).notes
    assert "--lanes has no effect" in mark1.adapt(model, "iris", delay=2, lanes=1).notes[0]


@pytest.mark.parametrize(
    "options", [{}, {"balance": True}, {"tables": 4}, {"rate": 0.25, "margin": 1}]
)
def test_a_frozen_model_goes_on_by_the_rule_that_trained_it(options, tmp_path):
    learning, frozen, again = (
        tmp_path / f"{name}.json" for name in ("learning", "frozen", "again")
    )
    mark1.train("iris", epochs=3, out=learning, **options)
    in_memory = mark1.train("iris", epochs=3, frozen=True, out=frozen, **options).model
    mark1.train("iris", model=learning, frozen=True, out=again)
    expected = mark1.train("iris", model=learning, epochs=1).raw
    for model in frozen, again, in_memory:
        assert mark1.train("iris", model=model, epochs=1).raw == expected


@pytest.mark.parametrize(
    ("target", "row"), [("ecp5-25k", "Lattice ECP5"), ("ice40-up5k", "Lattice iCE40"), (None, "")]
)
def test_the_data_sheet_names_a_target(target, row, tmp_path):
    mark1.generate("and", target=target, out=tmp_path)
    assert (f"| target | {row}" in (tmp_path / "mark1.md").read_text()) == bool(target)


def test_adapt_says_how_to_get_a_balanced_model():
    with pytest.raises(mark1.InputError, match="mark1 train DATA --balance"):
        mark1.adapt(mark1.train("iris", epochs=1).model, "iris", balance=True)
