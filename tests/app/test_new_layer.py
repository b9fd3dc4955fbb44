"""A layer needs its two files and its place in `LAYERS`, and then works everywhere."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import mark1
import mark1_hdl.layers
from machines import machine
from mark1.model.files import load_model, save_model
from mark1_fpga.flow.estimate import parts_of
from mark1_fpga.flow.targets import TARGETS
from mark1_fpga.formal import findings
from mark1_golden import Association, Format, InputError
from mark1_golden.fingerprint import fingerprint
from mark1_golden.layers import LAYERS
from mark1_hdl.header import facts
from toy_layer import model
from toy_layer.model import Limiter

LIMITER = Limiter(sensors=2, format=Format(8), limit=20)
LIMITED = machine(layers=(LIMITER,), lanes=1)


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    folders = [*mark1_hdl.layers.__path__, str(Path(model.__file__).parent)]
    monkeypatch.setattr(mark1_hdl.layers, "__path__", folders)
    LAYERS.insert(1, Limiter)
    yield
    LAYERS.remove(Limiter)


def test_it_is_saved_and_loaded_and_its_core_matches_the_model(tmp_path):
    plain, path = mark1.train("watermelon", scale="none").model, tmp_path / "limited.json"
    layers = (replace(LIMITER, format=plain.machine.input_format),)
    save_model(replace(plain, machine=replace(plain.machine, layers=layers)), path)
    assert json.loads(path.read_text())["limiter"] == {"limit": 20}
    assert load_model(path).machine.layers == layers
    result = mark1.verify("watermelon", model=path, epochs=2, sim="myhdl")
    assert result.job.machine.layers == layers
    assert result.to_json()["match"]


def test_the_fingerprint_the_header_and_the_estimate_know_it():
    other = replace(LIMITED, layers=(replace(LIMITER, limit=21),))
    assert len({fingerprint(core) for core in (machine(), LIMITED, other)}) == 3
    assert "limiter" in facts(LIMITED)
    assert parts_of(LIMITED, TARGETS["ecp5-25k"]).layer_luts == 16


def test_prove_lists_it():
    found = findings(LIMITED, 3600, only=["layers", "arithmetic"])
    assert [each.outcome for each in found] == ["proved", "not checked"]
    assert all("the limiter" in each.claim for each in found)


def test_layers_must_fit_together_in_the_order_of_the_list():
    units = Association(sensors=2, format=Format(8), units=2)
    bits = units.output_format
    assert machine(layers=(LIMITER, units), input_format=bits).sensors == 2
    for layers, cause in [
        ((units, replace(LIMITER, format=bits)), "must come before"),
        ((replace(LIMITER, sensors=3), units), "gives 3 x"),
        ((LIMITER,), "gives 2 x"),
        ((units, units), "cannot go together"),
    ]:
        with pytest.raises(InputError, match=cause):
            machine(layers=layers, input_format=bits)
