"""A core with tables takes its default lanes from a part's block RAMs."""

import pytest

from mark1_fpga.flow.block_rams import estimated_blocks
from mark1_fpga.flow.fit import fitted
from mark1_fpga.flow.remedies import advice
from mark1_fpga.flow.targets import TARGETS
from mark1_golden import Format
from signoff_cases import in_signoff
from table_machines import table_machine

ECP5 = TARGETS["ecp5-25k"]
IMAGES = {"sensors": 784, "form": Format(4, signed=False), "classes": 10}


def core(count, **options):
    return table_machine(count, 6, weight_format=Format(8), **options)


@pytest.mark.parametrize(
    ("target", "count", "options", "lanes"),
    [
        ("ecp5-25k", 176, IMAGES, 11),  # five blocks of 1024 x 18 to a lane
        ("ecp5-25k", 176, IMAGES | {"bus": "axi"}, 6),  # nine of 2048 x 9, and two for the queue
        ("ecp5-25k", 32, {}, 32),
        ("ecp5-25k", 32, {"trained": True}, 16),
        ("ecp5-25k", 32, {"frozen": True}, 32),
        ("ecp5-25k", 32, {"lanes": 3}, 3),
        ("ice40-up5k", 32, {}, 16),
    ],
)
def test_the_default_lanes_are_the_most_that_fit(target, count, options, lanes):
    assert fitted(core(count, **options), TARGETS[target]).lane_count == lanes


@pytest.mark.parametrize("target", ["ecp5-25k", in_signoff("ice40-up5k")])
def test_the_estimate_is_what_synthesis_takes_and_there_is_no_dsp(area_of, target):
    part, small = TARGETS[target], core(8, lanes=2, classes=3, form=Format(2), memory=512)
    area = area_of(small, part)
    assert (area.brams, area.dsps) == (estimated_blocks(small, part.block_ram), 0)


@pytest.mark.parametrize(
    ("options", "short_of", "blames_the_rom"),
    [
        ({"trained": True}, "block RAMs", True),
        ({"trained": True}, "LUTs", True),
        ({"frozen": True}, "block RAMs", False),
        ({}, "block RAMs", False),
    ],
)
def test_the_advice_names_a_second_copy_only_if_there_is_one(options, short_of, blames_the_rom):
    text = advice(core(8, **options), ECP5, [short_of])
    assert "fewer --tables" in text
    assert "--a-units" not in text
    assert ("second copy" in text) == blames_the_rom
