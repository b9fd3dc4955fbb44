"""Whole cores behind each bus, judged by the same bench as the bare core."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from machines import machine, noise, table
from mark1_golden import RULES, Format, InputError
from mark1_hdl import pipeline_of, to_verilog
from mark1_sim import verify
from mark1_sim.simulators.verilog import ENDED_EARLY
from signoff_cases import cases, in_signoff

BUSES = ["axi", in_signoff("uart")]


@pytest.mark.parametrize(
    ("bus", "rule"), [*(("axi", rule) for rule in RULES), in_signoff("uart", "maxover")]
)
def test_every_rule_matches(bus, rule, no_late_copy):
    memory = 8 * RULES[rule].NEEDS_MEMORY
    core = machine(bus=bus, rule=rule, memory=memory, vectors=2, weight_format=Format(20, 2))
    verdict = verify(core, *table("watermelon"), epochs=8)
    assert verdict.failure is None
    assert verdict.weights.any()


@pytest.mark.parametrize("bus", BUSES)
def test_verilator_agrees(bus):
    verdict = verify(machine(bus=bus), *table("watermelon"), epochs=100, simulator="verilator")
    assert verdict.failure is None
    assert verdict.weights.tolist() == [[15, -148, -8]]


@pytest.mark.parametrize("bus", BUSES)
def test_several_beats_odd_widths_and_weights_past_one_register(bus):
    formats = {"input_format": Format(11, 2), "weight_format": Format(37, 3)}
    core = machine(3, bus=bus, lanes=2, rate=Fraction(77, 256), **formats)
    assert verify(core, *noise(core, 6), epochs=1).failure is None


@pytest.mark.parametrize("options", [{"bus": "axi"}, {"rate": Fraction(77, 256)}])
def test_a_load_finds_its_row_when_the_step_takes_two_stages(options):
    core = machine(18, lanes=3, **options)
    assert pipeline_of(core).step_stages == 2
    assert verify(core, *noise(core, 6), epochs=1).failure is None


@pytest.mark.parametrize("lanes", [4, 1])
def test_axi_takes_no_more_clocks_a_sample_than_the_bare_core(lanes, only_training):
    bare = machine(4, lanes=lanes)
    inputs, labels = noise(bare, 300)
    alone, behind = (verify(m, inputs, labels, epochs=1) for m in (bare, replace(bare, bus="axi")))
    assert pipeline_of(replace(bare, bus="axi")).update_cost == pipeline_of(bare).update_cost
    assert 0 < behind.cycles - alone.cycles < 16


FAULTS = {
    "an early TLAST is accepted": (
        "axi",
        r"(intake_commit = .*)sample_ends",
        r"\g<1>(sample_ends || stream_last)",
    ),
    "a result is not held": ("axi", r"(assign output_free = ).*;", r"\g<1>1;"),
    "each result is a packet": ("axi", r"(assign m_axis_tlast = ).*;", r"\g<1>1;"),
    "TKEEP is ignored": ("axi", r"(assign has_null = ).*;", r"\g<1>0;"),
    "a refusal sets no event": ("wishbone", r"(assign cause_refused = ).*;", r"\g<1>0;"),
    "RESULT does not wait": ("axi-lite", r"(assign progress_pending = ).*;", r"\g<1>0;"),
    "a response is not held": ("axi", r"\(s_axil_rvalid && !s_axil_rready\)", "0"),
    "a command overtakes samples": ("axi", r"(assign drained = ).*;", r"\g<1>1;"),
    "the rate is not shifted": ("axi", r"(core_rate_shift <= )\w+new_rate_shift", r"\g<1>0"),
    "the CRC is not checked": ("uart", r"(frame_intact = ).*;", r"\g<1>1;"),
    "no reply": ("uart", r"(assign tx = ).*;", r"\g<1>1;"),
}
ONE_FOR_EACH_BUS = [
    "a result is not held",
    "a refusal sets no event",
    "RESULT does not wait",
    "no reply",
]


@pytest.mark.parametrize("fault", cases(FAULTS, quick=ONE_FOR_EACH_BUS))
def test_a_planted_fault_is_found(tmp_path, fault):
    bus, pattern, replacement = fault
    core = machine(bus=bus, lanes=1)
    text, edits = re.subn(pattern, replacement, to_verilog(core))
    assert edits == 1
    (tmp_path / "edited.v").write_text(text)
    verdict = verify(core, *table("and"), epochs=2, rtl=tmp_path / "edited.v")
    assert not verdict.match
    assert not verdict.failure.startswith(ENDED_EARLY)


def test_a_run_that_never_ends_fails_in_bounded_time(tmp_path):
    core = machine(bus="axi", memory=4)
    text, edits = re.subn(r"(run_last_epoch <= )\(.*;", r"\g<1>0;", to_verilog(core))
    assert edits == 1
    (tmp_path / "edited.v").write_text(text)
    verdict = verify(core, *table("xor"), epochs=3, rtl=tmp_path / "edited.v")
    assert "past its limit of 3 epochs" in verdict.failure


def test_a_serial_line_may_be_low_before_the_reset(tmp_path, only_training):
    core = machine(bus="uart")
    text, edits = re.subn(r"(reg +\[8:0\] inverted_bits);", r"\1 = 1;", to_verilog(core))
    assert edits == 1
    (tmp_path / "edited.v").write_text(text)
    assert verify(core, *table("and"), epochs=1, rtl=tmp_path / "edited.v").failure is None


def test_myhdl_is_refused_with_the_reason():
    with pytest.raises(InputError, match="needs cocotb"):
        verify(machine(bus="axi"), *table("and"), epochs=1, simulator="myhdl")


def test_beats_and_results_of_several_transfers():
    core = machine(3, bus="axi", lanes=1, classes=3, stream_bits=8)
    assert verify(core, *noise(core, 30), epochs=1).failure is None
