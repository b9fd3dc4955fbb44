"""Rules as descriptions: what they refuse, and the fingerprints that built boards hold."""

from fractions import Fraction

import pytest

from machines import machine
from mark1_golden import (
    Association,
    Averaged,
    Classic,
    Conditioning,
    Format,
    Frozen,
    InputError,
    Maxover,
    Pocket,
    Voted,
)
from mark1_golden.fingerprint import fingerprint

LAYER = Association(sensors=3, format=Format(4), units=2)
SCALING = Conditioning(format=Format(6), gains=(3, 5), offsets=(7, -20), frac=4)


@pytest.mark.parametrize(
    ("core", "released"),
    [
        (machine(), 0xDCE60F10),
        (machine(rule=Classic(rate=Fraction(3, 4), margin=5), fire="ge", classes=3), 0x76A93AAE),
        (machine(rule=Frozen(), init=((1, 2, 3),)), 0x226CEAF7),
        (machine(rule=Averaged(count_bits=16)), 0x664C1BB3),
        (machine(rule=Voted(vectors=3)), 0x4AD848EA),
        (machine(rule=Pocket(), memory=8, seed=5), 0x7FEC4D73),
        (machine(rule=Maxover(goal="count"), memory=8), 0x99428718),
        (machine(association=LAYER, input_format=LAYER.output_format), 0x175F1072),
        (machine(conditioning=SCALING), 0x531D9D7A),
    ],
)
def test_fingerprints_are_those_of_release_0_1_0(core, released):
    assert fingerprint(core) == released


@pytest.mark.parametrize(("rule", "memory"), [(Pocket(), 0), (Maxover(), 0), (Frozen(), 8)])
def test_a_rule_refuses_a_missing_or_useless_trainer(rule, memory):
    with pytest.raises(InputError, match="trainer"):
        machine(rule=rule, memory=memory)


@pytest.mark.parametrize(
    ("rule", "name"),
    [(Frozen, "rate"), (Maxover, "margin"), (Classic, "kept"), (Averaged, "vectors")],
)
def test_a_rule_takes_no_setting_of_another(rule, name):
    with pytest.raises(TypeError, match=name):
        rule(**{name: 2})


@pytest.mark.parametrize(
    ("rule", "settings", "message"),
    [
        (Voted, {"vectors": 1}, "vectors must be from 2 to 4,096"),
        (Averaged, {"count_bits": 49}, "count bits must be from 1 to 48"),
        (Maxover, {"goal": "speed"}, "margin or count"),
    ],
)
def test_a_setting_keeps_to_its_range(rule, settings, message):
    with pytest.raises(InputError, match=message):
        rule(**settings)
