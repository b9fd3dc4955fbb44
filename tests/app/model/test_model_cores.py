"""A core that is made from a model alone suits the data that the model saw."""

import json
from pathlib import Path

import numpy as np
import pytest

import mark1
from mark1.design.prepare import describe
from mark1.model.seen import Seen
from mark1_golden import model_of

V1 = Path(__file__).parent / "released" / "v1"


def readings(rows=300, spread=9, centre=100):
    x = np.random.default_rng(0).normal(centre, spread, (rows, 2)).round()
    return x, x[:, 0] > x[:, 1]


def saved(data, tmp_path, **options):
    mark1.train(data, out=tmp_path / "model.json", epochs=2, **options)
    return tmp_path / "model.json"


@pytest.mark.parametrize(
    "command", ["generate --out c", "synth", "prove", "build --board icebreaker --out c"]
)
def test_raw_inputs_are_refused_for_a_model_of_fractions(cli, command):
    cli("train iris --epochs 1 --out model.json")
    assert "trained on fractions" in cli(f"{command} --model model.json --raw-inputs", 2).stderr


def test_the_estimator_remembers_a_fraction_in_any_batch(tmp_path):
    x, y = readings()
    fitted = mark1.FixedPointPerceptron().fit(x, y).partial_fit(x + 0.5, y).partial_fit(x, y)
    with pytest.raises(mark1.InputError, match="trained on fractions"):
        fitted.generate(tmp_path, raw_inputs=True)


def test_raw_inputs_hold_all_that_the_model_saw(tmp_path):
    x, y = readings()
    x[0, 0] = 100_000
    path = saved((x, y), tmp_path)
    machine = describe(None, model=path, raw_inputs=True).machine
    assert machine.sensor_format.bits == 18
    with pytest.warns(mark1.InputLossWarning):
        assert model_of(machine).infer(x.astype(int)).classes.tolist() == mark1.predict(path, x)
    assert describe(None, model=path, raw_inputs=True, raw_bits=18).machine == machine
    with pytest.raises(mark1.InputError, match="need 18 signed bits"):
        describe(None, model=path, raw_inputs=True, raw_bits=17)


def test_a_version_1_model_takes_raw_inputs_only_where_fractions_cannot_matter():
    assert describe(None, model=V1 / "raw-inputs.json", raw_inputs=True).machine.conditioning
    with pytest.raises(mark1.InputError, match=r"too few.*DATA"):
        describe(None, model=V1 / "raw-inputs.json", raw_inputs=True, raw_bits=12)
    with pytest.raises(mark1.InputError, match=r"does not say.*DATA"):
        describe(None, model=V1 / "classic.json", raw_inputs=True)
    assert describe(
        V1 / "whole.csv", model=V1 / "classic.json", raw_inputs=True
    ).machine.conditioning


@pytest.mark.parametrize("options", [{"rule": "pocket"}, {"rule": "maxover"}, {"on_chip": True}])
@pytest.mark.parametrize(("rows", "memory"), [(20, 32), (300, 512)])
def test_a_trainer_holds_what_the_model_saw(options, rows, memory, tmp_path):
    design = describe(None, model=saved(readings(rows), tmp_path), **options)
    assert design.machine.memory == memory
    assert not [note for note in design.notes if "trainer" in note]


def test_a_trainer_that_is_guessed_or_too_small_is_noted(cli, tmp_path):
    made = cli("generate --inputs 2 --on-chip --out core")
    assert "holds 256 samples" in made.stdout
    assert "not known" in made.stderr
    assert "not known" in describe(None, model=V1 / "pocket.json").notes[-1]
    assert "trained on 300" in describe(None, model=saved(readings(), tmp_path), memory=8).notes[-1]


def test_a_model_that_goes_on_remembers_both_data_sets(tmp_path):
    first = saved(([[0], [9], [4]], [0, 1, 0]), tmp_path)
    assert mark1.train(([[-0.5], [3]], [0, 1]), model=first).model.seen == Seen(3, -0.5, 9, False)


def test_version_1_is_saved_again_as_the_current_version_with_nothing_lost(tmp_path):
    mark1.save_model(mark1.load_model(V1 / "voted.json"), tmp_path / "new.json")
    old, new = (json.loads(path.read_text()) for path in (V1 / "voted.json", tmp_path / "new.json"))
    assert old.pop("layout").items() <= new.pop("layout").items()
    del old["goal"]  # version 1 held the settings of other rules too
    assert new.pop("guessed_scales") == []
    absent = dict.fromkeys(["seen", "tables", "frames"])
    assert new == old | absent | {"version": 4, "registers": []}


@pytest.mark.parametrize("damage", [{"samples": 0}, {"low": 1e9}, {"high": "9"}, {"whole": 1}])
def test_a_damaged_record_of_the_data_is_refused(damage, tmp_path):
    path = saved("and", tmp_path)
    stored = json.loads(path.read_text())
    path.write_text(json.dumps(stored | {"seen": stored["seen"] | damage}))
    with pytest.raises(mark1.InputError, match="damaged"):
        mark1.load_model(path)
