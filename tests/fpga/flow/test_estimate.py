import pytest

import mark1
from mark1.design.prepare import describe
from mark1_fpga.flow.estimate import Estimate, estimated, shortages
from mark1_fpga.flow.targets import TARGETS
from signoff_cases import in_signoff


@pytest.mark.parametrize(
    ("data", "part", "options"),
    [
        in_signoff("iris", "ecp5-25k", {"rule": "hinge", "lanes": 1}),
        ("breast-cancer", "ice40-up5k", {"rule": "classic", "lanes": 2}),
        in_signoff("wine", "ecp5-25k", {"rule": "hinge", "tables": 16, "lanes": 2}),
    ],
)
def test_estimates_are_near_synthesis_on_cores_that_they_were_not_fitted_to(
    area_of, data, part, options
):
    core = describe(data, target=part, **options).machine
    estimate, area = estimated(core, TARGETS[part]), area_of(core, TARGETS[part])
    assert (estimate.dsps, estimate.brams) == (area.dsps, area.brams)
    assert estimate.luts == pytest.approx(area.luts, rel=0.25)


def test_trained_tables_are_costed_with_the_rom_that_restores_them(area_of):
    part, model = TARGETS["ice40-up5k"], mark1.train("wine", tables=8).model
    core = describe(None, model=model, target=part.name, lanes=1).machine
    blank = describe("wine", tables=8, target=part.name, lanes=1).machine
    assert estimated(blank, part).brams < estimated(core, part).brams == area_of(core, part).brams


def test_dsps_and_rams_may_all_be_used_but_not_all_luts():
    part = TARGETS["ice40-up5k"]
    assert shortages(Estimate(3000, 8, 30), part) == {}
    assert list(shortages(Estimate(5000, 9, 31), part)) == ["LUTs", "DSPs", "block RAMs"]
