"""The bench must fail when the core is wrong, and say where."""

import re

import pytest

from machines import machine, table
from mark1_golden import InputError, MissingToolError
from mark1_hdl import to_verilog
from mark1_sim import verify
from mark1_sim.simulators import verilog


@pytest.fixture
def verify_edited(tmp_path):
    def run(pattern, replacement, frozen=False, **options):
        core = machine(frozen=frozen)
        text, edits = re.subn(pattern, replacement, to_verilog(core), count=1)
        assert edits == 1
        (tmp_path / "edited.v").write_text(text)
        return verify(core, *table("watermelon"), epochs=100, rtl=tmp_path / "edited.v", **options)

    return run


FAULTS = {
    "accumulator": (
        r"(product_1 = \w+) \*",
        r"\1 +",
        "sample 1 .*sum of unit 0: expected 0, got 12",
    ),
    "comparator": (
        r"assign fires = (.*);",
        r"assign fires = !(\1);",
        "sample 1 .*the class: expected 0, got 1",
    ),
    "update unit": (
        r"\? ~step",
        "? step",
        "sample 4 .*weight 0 of unit 0: expected 95, got 116",
    ),
    "saturation": (r"(assign next_limit = .*)32767", r"\g<1>32766", "expected 32767, got 32766"),
    "counter": (
        r"update_count \+ 32'd1",
        "update_count + 32'd2",
        "update_count: expected 26, got 52",
    ),
    "stall": (r"assign advance = .*;", "assign advance = 1;", "changed or went away"),
    "reset": (r"\bweight <= 16'd0;", ";", "sample 1 .*X or Z"),
    "hang": (r"assign sample_ready = .*;", "assign sample_ready = 0;", "sample 1 .*hung"),
    "babbling": (r"assign result_valid = .*;", "assign result_valid = 1;", "sample 1 "),
    "load": (
        r"\bloading <= .* && .*;",
        "loading <= 0;",
        "weight accesses, sample",
    ),
    "early end": ("endmodule", "initial #500 $finish; endmodule", "ended before the bench did"),
}


@pytest.mark.parametrize(("pattern", "replacement", "message"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_found(verify_edited, pattern, replacement, message):
    verdict = verify_edited(pattern, replacement)
    assert not verdict.match
    assert re.search(message, verdict.failure), verdict.failure
    assert "--waves" in verdict.failure


def test_valid_may_not_wait_for_ready(verify_edited):
    verdict = verify_edited(r"assign advance = .*;", "assign advance = result_ready;", frozen=True)
    assert "hung" in verdict.failure


def test_verilator_finds_a_missing_reset_too(verify_edited):
    assert "sample 1 " in verify_edited(*FAULTS["reset"][:2], simulator="verilator").failure


def test_a_harmless_edit_and_a_stray_test_filter_change_nothing(verify_edited, monkeypatch):
    monkeypatch.setenv("COCOTB_TEST_FILTER", "nothing")
    assert verify_edited("module mark1", "module renamed").run.updates == 26


def test_a_loop_with_no_delay_fails_in_bounded_time(verify_edited, monkeypatch):
    monkeypatch.setattr(verilog, "STUCK_SECONDS", 2)
    verdict = verify_edited("endmodule", "initial #500 while (1) ; endmodule")
    assert "time stood still" in verdict.failure


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ("endmodule", "", "does not compile"),
        (
            r"\[15:0\] sample_data",
            "[19:0] sample_data",
            "sample_data has a width of 20, and should have 16",
        ),
        (r"(?s).*", "", "no Verilog module"),
    ],
)
def test_verilog_that_is_not_this_machine_is_bad_input(
    verify_edited, pattern, replacement, message
):
    with pytest.raises(InputError, match=message):
        verify_edited(pattern, replacement)


@pytest.mark.parametrize(
    ("simulator", "advice"), [("icarus", "install iverilog"), ("verilator", "conda-forge")]
)
def test_a_missing_simulator_says_how_to_get_it(monkeypatch, simulator, advice):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(MissingToolError, match=advice):
        verify(machine(), *table("and"), epochs=1, simulator=simulator)
