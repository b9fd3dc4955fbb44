import pytest

import mark1
from machines import machine
from mark1_fpga.flow import tools
from mark1_fpga.flow.fit import fitted
from mark1_fpga.flow.targets import TARGETS
from mark1_golden import Format
from mark1_hdl import to_verilog


@pytest.mark.signoff
def test_one_lane_takes_one_dsp_and_at_most_350_luts():
    result = mark1.synth(inputs=16, lanes=1)
    assert (result.dsps, result.target) == (1, "ecp5-25k")
    assert 200 < result.luts <= 350
    assert result.fmax_mhz > 100
    assert "MHz after routing" in str(result)


def test_a_frozen_core_takes_no_dsp_and_the_harness_is_not_counted():
    result = mark1.synth("watermelon", frozen=True, target="ice40-up5k").to_json()
    assert (result["dsps"], result["brams"]) == (0, 0)
    assert 10 < result["luts"] < 150
    assert 10 < result["ffs"] < 150
    assert result["critical_path"]["logic_ns"] > 0


def test_a_core_that_does_not_fit_says_what_to_change():
    with pytest.raises(
        mark1.InputError, match=r"needs 10 DSPs, of 8\. Try --serial.*; or --lanes 3;"
    ):
        mark1.synth(inputs=5, lanes=5, weight_bits=24, target="ice40-up5k")


@pytest.mark.parametrize(
    ("target", "options", "lanes"),
    [
        ("ecp5-25k", {}, 28),
        ("ice40-up5k", {"classes": 3}, 2),
        ("ice40-up5k", {"weight_format": Format(17)}, 4),
        ("ice40-hx8k", {}, 1),
        ("ecp5-25k", {"lanes": 3}, 3),
    ],
)
def test_a_named_part_sets_the_default_lanes(target, options, lanes):
    assert fitted(machine(64, **options), TARGETS[target]).lane_count == lanes


@pytest.mark.parametrize(
    "options", [{"pipeline": 0}, {"rule": "voted", "classes": 3}, {"rule": "maxover", "memory": 4}]
)
def test_the_verilog_has_no_latch_loop_or_double_driver(options, tmp_path):
    (tmp_path / "core.v").write_text(to_verilog(machine(3, **options)))
    tools.yosys(
        [
            "read_verilog core.v",
            "proc",
            "check -assert",
            "select -assert-none t:$dlatch",
            "write_json done",
        ],
        tmp_path,
    )
    assert (tmp_path / "done").exists()


def test_a_missing_tool_names_the_extra(monkeypatch):
    monkeypatch.setattr(tools, "search_path", str)
    with pytest.raises(mark1.MissingToolError, match=r"\.\[fpga\]"):
        mark1.synth("and")
