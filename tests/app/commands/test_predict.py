import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mark1
from mark1.data import load


def test_a_saved_model_answers_as_it_did_in_training(cli, cli_json):
    trained, iris = cli_json("train iris --epochs 5 --out model.json"), load("iris")
    answers = cli("predict model.json iris").stdout.splitlines()
    assert np.mean(answers == np.array(iris.classes)[iris.labels]) == trained["train_accuracy"]


def test_columns_are_matched_by_name_and_clipping_is_shown(cli):
    cli("train watermelon --out model.json")
    Path("new.csv").write_text("price,weight\n5,900\n20,10\n")
    result = cli("predict model.json new.csv")
    assert result.stdout == "1\n0\n"
    assert "1 of 4 values clipped" in result.stderr
    with pytest.warns(mark1.InputLossWarning, match="clipped"):
        assert mark1.predict("model.json", "new.csv") == [1, 0]


def test_a_newer_or_cut_model_is_refused(cli):
    cli("train and --out model.json")
    text = Path("model.json").read_text()
    Path("newer.json").write_text(text.replace('"version": 4', '"version": 5'))
    Path("cut.json").write_text(text[:100])
    assert "version 5" in cli("predict newer.json and", code=2).stderr
    assert "damaged" in cli("predict cut.json and", code=2).stderr


@pytest.mark.parametrize("junk", ["x", [], [[1]], {}, -1, True, float("nan"), float("inf")])
def test_damage_to_any_field_is_refused(tmp_path, junk):
    path = tmp_path / "model.json"
    mark1.train("and", out=path)
    whole = json.loads(path.read_text())
    damaged = [whole | {key: junk} for key in whole if whole[key] != junk]
    damaged += [whole | {"scaling": whole["scaling"] | {key: junk}} for key in whole["scaling"]]
    for stored in damaged:
        path.write_text(json.dumps(stored))
        with pytest.raises(mark1.InputError, match=r"damaged|not a model"):
            mark1.load_model(path)


@pytest.mark.parametrize(
    ("options", "part", "key", "junk"),
    [
        ({"a_units": 3}, "input_format", "frac", 10**30),
        ({}, "layout", "classes", [float("nan"), 1]),
        ({}, "scaling", "scale", [1e-320, 1]),
        ({}, "scaling", "scale", [1e308, 1]),
        ({}, "scaling", "offset", [1e308, 1e308]),
    ],
)
def test_numbers_that_no_training_gives_are_refused(tmp_path, options, part, key, junk):
    path = tmp_path / "model.json"
    mark1.train("and", scale="standard", epochs=9, out=path, **options)
    stored = json.loads(path.read_text())
    stored[part][key] = junk
    path.write_text(json.dumps(stored))
    with pytest.raises(mark1.InputError, match="damaged"):
        mark1.load_model(path)


@pytest.mark.parametrize("column", [[1e308, -1e308], [1e308, 1e308], [1e-289, 2e-289]])
def test_a_model_of_extreme_data_loads(tmp_path, column):
    features = np.column_stack([column, [0, 1]])
    mark1.train((features, [0, 1]), out=tmp_path / "model.json")
    assert mark1.load_model(tmp_path / "model.json").layout.classes == (0, 1)


def test_a_data_frame_is_matched_by_its_names():
    frame = pd.DataFrame({"note": [0, 0], "price": [5, 23], "weight": [105, 100]})
    trained = mark1.train("watermelon", test=(frame, [1, 0]))
    assert (mark1.predict(trained.model, frame), trained.test_accuracy) == ([1, 0], 1)
    assert mark1.train((frame, [1, 0])).columns == ["note", "price", "weight"]
    with pytest.raises(mark1.InputError, match="needs 'weight'"):
        mark1.predict(trained.model, frame[["note", "price"]])


@pytest.mark.parametrize("rule", ["classic", "averaged"])
def test_scores_are_each_rows_sums_in_real_units(cli_json, rule):
    trained = cli_json(f"train watermelon --rule {rule} --rate 0.5 --out model.json")
    Path("new.csv").write_text("10,12\n105,5\n")
    ((a, b),), (bias,) = trained["weights"], trained["bias"]
    scores = cli_json("predict model.json new.csv")["scores"]
    assert scores == [[pytest.approx(x * a + y * b + bias)] for x, y in [(10, 12), (105, 5)]]
