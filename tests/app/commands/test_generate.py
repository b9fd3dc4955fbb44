import json
from pathlib import Path

import pytest


def test_a_core_without_data(cli_json):
    result = cli_json("generate --inputs 5 --classes 3 --unsigned --name five --out a/b")
    assert result["input_format"] == {"bits": 8, "frac": 0, "signed": False}
    assert result["weight_format"]["bits"] == 16
    assert "module five" in Path("a/b/five.v").read_text()


def test_data_only_sizes_a_learning_core(cli):
    cli("generate watermelon --out sized")
    cli("generate --inputs 2 --unsigned --input-bits 7 --out blank")
    assert Path("sized/mark1.v").read_text() == Path("blank/mark1.v").read_text()


@pytest.mark.parametrize("kind", ["", "--frozen"])
def test_a_core_starts_from_a_model(cli, cli_json, kind):
    cli("train watermelon --out model.json")
    cli(f"generate --model model.json {kind} --out core")
    result = cli_json(f"verify watermelon --init 15,-148,-8 {kind} --rtl core/mark1.v")
    assert (result["match"], result["updates"]) == (True, 0)


def test_a_scaled_core_comes_with_its_scaling(cli, cli_json):
    cli("generate iris --out core")
    recipe = json.loads(Path("core/mark1.scaling.json").read_text())
    assert recipe["offset"] == cli_json("train iris --epochs 1")["scaling"]["offset"]
