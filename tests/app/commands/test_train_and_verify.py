from pathlib import Path

import pytest

import mark1

PUBLISHED = "watermelon --init 0.7245267209245,0.013625097467,0.99486895277857 --fire ge"
KNOWN_RUNS = [
    ("and", [2, 1], -2, 6, 10),
    ("and --fire ge", [2, 1], -3, 6, 11),
    ("and --margin 0", [3, 2], -4, 9, 18),
    ("or", [1, 1], 0, 4, 4),
    ("or --fire ge", [1, 1], -1, 4, 5),
    ("or --margin 0", [2, 2], -1, 6, 9),
    ("xor", [-1, 0], 0, 100, 398),
    ("xor --fire ge", [-1, -1], -1, 100, 397),
    ("xor --margin 0", [-1, 0], -1, 100, 399),
    ("watermelon", [15, -148], -8, 7, 26),
    ("watermelon --fire ge", [15, -148], -8, 7, 26),
    ("watermelon --margin 0", [15, -148], -8, 7, 26),
    ("watermelon --rate 0.3", [15 * 77 / 256, -148 * 77 / 256], -8 * 77 / 256, 7, 26),
    (PUBLISHED, [15.724609375, -143.986328125], -5.005126953125, 7, 24),
    ("and --frozen --init 1,1,-1.3 --fire ge", [1, 1], -5325 / 4096, 1, 0),
]


@pytest.mark.parametrize("command", ["train", "verify"])
@pytest.mark.parametrize(("line", "weights", "bias", "epochs", "updates"), KNOWN_RUNS)
def test_known_runs(cli_json, only_training, command, line, weights, bias, epochs, updates):
    result = cli_json(f"{command} {line}")
    assert (result["weights"], result["bias"]) == ([weights], [bias])
    assert (result["epochs"], result["updates"]) == (epochs, updates)
    assert result["converged"] == (result["train_accuracy"] == 1) == ("xor" not in line)


def test_the_boundary_is_an_equation(cli):
    assert "1 if 15*weight - 148*price - 8 > 0, else 0" in cli("train watermelon").stdout


def test_verify_reports_all_that_train_does(cli_json):
    line = "iris --test iris --epochs 2 --init random --seed 3 --weight-bits 7 --lanes 3"
    model, hardware = cli_json(f"train {line}"), cli_json(f"verify {line}")
    assert hardware.pop("match") is True
    assert hardware.pop("simulator") == "icarus"
    assert hardware.pop("not_checked") == ["the upper bits of the 32-bit counters"]
    assert hardware.pop("checked_on_copy") == []
    assert hardware.pop("cycles") >= 2 * model["samples"] == 600
    assert model["notes"].pop().startswith("--lanes has no effect")
    assert hardware == model
    assert model["test_accuracy"] == model["train_accuracy"]


def test_another_core_is_a_mismatch(cli, cli_json):
    cli("generate and --fire ge --out core")
    result = cli_json("verify and --rtl core/mark1.v --report report.html", code=1)
    assert (result["match"], result["weights"]) == (False, None)
    assert "sample" in result["failure"]
    assert "does not match" in Path("report.html").read_text()


def test_frozen_weights_come_from_training_unless_given():
    result = mark1.train("watermelon", frozen=True)
    assert (result.weights, result.bias, result.updates) == ([[15, -148]], [-8], 0)


def test_training_goes_on_from_a_model():
    halfway = mark1.train("watermelon", epochs=3, rate=0.5)
    rest = mark1.train("watermelon", model=halfway.model)
    assert (rest.weights, rest.epochs) == ([[7.5, -74]], 4)


def test_test_data_that_does_not_fit_is_reported():
    result = mark1.train("watermelon", test=([[500, 5], [10.5, 12]], [1, 1]))
    assert result.clipped == {"train": 0, "test": 1}
    assert result.test_accuracy == 0.5
    rounded, clipped = result.notes
    assert "1 of 4 values rounded" in rounded
    assert "0 to 127, in 'weight'" in clipped
