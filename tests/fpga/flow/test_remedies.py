"""A core that is too large for its part is not written in silence, and its advice works."""

import re

import numpy as np
import pytest

import mark1
from mark1.design.prepare import describe
from mark1_fpga.flow.estimate import estimated
from mark1_fpga.flow.remedies import advice, warning_if_too_large
from mark1_fpga.flow.targets import TARGETS

UP5K = TARGETS["ice40-up5k"]


def trained(inputs, classes, **options):
    features = np.random.default_rng(0).normal(size=(200, inputs))
    return mark1.train((features, np.arange(200) % classes), epochs=2, **options).model


def core(model, **options):
    return describe(None, model=model, target=UP5K.name, **options).machine


def advised(machine, short_of):
    return set(re.findall(r"--[a-z-]+", advice(machine, UP5K, [short_of])))


@pytest.mark.parametrize(
    ("shape", "options", "short_of"),
    [((4, 9), {}, "DSPs"), ((8, 4), {"tables": 64}, "block RAMs")],
)
def test_generate_refuses_a_core_that_cannot_fit(tmp_path, shape, options, short_of):
    with pytest.raises(mark1.InputError) as refusal:
        mark1.generate(model=trained(*shape, **options), target=UP5K.name, out=tmp_path / "core")
    assert refusal.value.short_of == [short_of]
    assert not any(tmp_path.iterdir())


def test_generate_warns_of_a_core_that_is_estimated_not_to_fit(tmp_path):
    def notes(lanes):
        return mark1.generate(
            inputs=5, lanes=lanes, weight_bits=24, target=UP5K.name, out=tmp_path
        ).notes

    (warning,) = notes(5)
    assert "10 DSPs" in warning
    assert notes(int(re.search(r"--lanes (\d+)", warning)[1])) == []


@pytest.mark.parametrize(
    ("inputs", "bus", "helps"), [(5, "none", True), (32, "none", False), (7, "wishbone", False)]
)
def test_frozen_is_advised_only_where_it_fits(inputs, bus, helps):
    model = trained(inputs, 9)
    assert ("--frozen" in advised(core(model, bus=bus), "DSPs")) == helps
    assert (warning_if_too_large(core(model, bus=bus, frozen=True), UP5K) is None) == helps


def test_narrower_numbers_are_advised_only_where_they_save_what_ran_out():
    model = trained(32, 3)
    assert advised(core(model, lanes=4), "DSPs") == {"--serial", "--lanes"}
    narrower = {"--weight-bits", "--input-bits"}
    assert advised(core(model, lanes=4), "LUTs") == {"--serial", "--lanes", *narrower}


def test_serial_is_advised_where_it_exists_and_then_the_core_fits(tmp_path):
    model, options = trained(32, 9), {"bus": "wishbone", "target": UP5K.name}
    with pytest.raises(mark1.InputError, match="Try --serial"):
        mark1.synth(model=model, **options)
    assert mark1.generate(model=model, serial=True, out=tmp_path, **options).notes == []
    assert advised(core(trained(32, 9, rule="averaged")), "DSPs") == {"--tables"}
    assert advised(core(trained(8, 4, tables=64)), "block RAMs") <= {
        "--frozen", "--tables", "--table-bits", "--weight-bits"
    }  # fmt: skip


def test_fewer_lanes_are_advised_where_synthesis_fails_against_the_estimate():
    model = trained(8, 2)
    lanes = int(re.search(r"--lanes (\d+)", advice(core(model), UP5K, ["logic cells"]))[1])
    assert estimated(core(model, lanes=lanes), UP5K).luts < estimated(core(model), UP5K).luts
