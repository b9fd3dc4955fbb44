"""States that only a long life reaches are checked, or named as not checked."""

import json
import re

import pytest
from click.testing import CliRunner

import mark1
from machines import machine, noise, random_weights, table
from mark1.cli import main
from mark1_golden import Association, Format
from mark1_golden.layers.association import FIRING
from mark1_hdl import to_verilog
from mark1_sim import verify
from mark1_sim.simulators import verilog
from signoff_cases import in_signoff

COUNTERS = "the upper bits of the 32-bit counters"
HALVING = "the halving of the totals at a full count"
FULL_COUNT = "a vector's full count"
REPLACING = "replacing a kept vector"
FADING = "the halving of the votes"
LATE = {"averaged": (HALVING,), "voted": (FULL_COUNT, FADING)}


def never_full(core):
    """Averaged then never halves its totals, and voted's count wraps."""
    most = core.count_format.highest
    full = rf"([=!]=) {core.count_format.bits}'(d{most}|h{most:x})\b"
    text, edits = re.subn(full, rf"\1 {most + 1}", to_verilog(core))
    assert edits
    return text


def run(core, **options):
    return verify(core, *table("watermelon"), epochs=2, **options)


@pytest.mark.parametrize("rule", LATE)
def test_a_generated_core_whose_count_is_never_full_fails(rule, monkeypatch, tmp_path):
    monkeypatch.setattr(verilog, "to_verilog", never_full)
    verdict = run(machine(rule=rule, vectors=4), waves=tmp_path / "waves.vcd")
    assert re.match("in a copy that starts near its limits, .*expected", verdict.failure)
    assert (tmp_path / "waves.vcd").exists()


@pytest.mark.parametrize("rule", LATE)
def test_given_verilog_with_that_fault_has_the_state_named(rule, tmp_path):
    core = machine(rule=rule, vectors=4)
    (tmp_path / "core.v").write_text(never_full(core))
    verdict = run(core, rtl=tmp_path / "core.v")
    assert (verdict.not_checked, verdict.checked_on_copy) == ((*LATE[rule], COUNTERS), ())


@pytest.mark.parametrize("rule", LATE)
def test_a_narrow_count_is_filled_in_given_verilog_too(rule, tmp_path):
    core = machine(rule=rule, vectors=4, count_bits=9)
    (tmp_path / "core.v").write_text(never_full(core))
    assert "taking the counts past full" in run(core, rtl=tmp_path / "core.v").failure


@pytest.mark.parametrize(
    ("options", "on_copy"),
    [
        ({"rule": "averaged"}, (HALVING,)),
        ({"rule": "averaged", "count_bits": 6}, ()),
        in_signoff({"rule": "averaged", "classes": 3, "lanes": 1, "bus": "axi"}, (HALVING,)),
        ({"rule": "voted"}, (FULL_COUNT, REPLACING, FADING)),
        ({"rule": "voted", "classes": 3, "lanes": 1, "vectors": 2}, (FULL_COUNT, FADING)),
        ({}, ()),
    ],
    ids=str,
)
def test_a_good_core_leaves_only_the_counters(options, on_copy):
    verdict = run(machine(**options))
    assert verdict.failure is None
    assert (verdict.not_checked, verdict.checked_on_copy) == ((COUNTERS,), on_copy)


def test_narrow_counters_are_reached():
    assert run(machine(counter_bits=2, memory=8)).not_checked == ()


def test_a_trainer_is_filled_if_it_is_small_and_else_named(tmp_path):
    assert "a full trainer" in run(machine(memory=4096)).not_checked
    (tmp_path / "core.v").write_text(to_verilog(machine(memory=101)))
    verdict = run(machine(memory=100), rtl=tmp_path / "core.v")
    assert re.match("filling the trainer.*memory_count: expected 100, got 101", verdict.failure)


def test_maxovers_unreached_states_are_named():
    verdict = run(machine(rule="maxover", memory=8, weight_format=Format(32, 8)))
    giving_up, saturation, epochs, counters = verdict.not_checked
    assert (saturation, counters) == ("a weight's saturation", COUNTERS)
    assert giving_up.startswith("giving up")
    assert epochs.startswith("an epoch count above")


def test_a_frozen_cores_weights_are_measured_or_absent():
    init = random_weights(2, 1, Format(8))
    verdict = run(machine(frozen=True, init=init))
    assert (verdict.weights.tolist(), verdict.not_checked) == ([list(init[0])], ())
    layer = Association(sensors=2, format=Format(8), units=2)
    layered = machine(frozen=True, init=init, association=layer, input_format=FIRING)
    verdict = verify(layered, *noise(machine(), 4), epochs=1)
    assert (verdict.match, verdict.weights) == (True, None)


def test_the_command_says_whose_weights_it_shows(tmp_path):
    trained = mark1.train("xor", a_units=16, out=tmp_path / "xor.json")
    result = mark1.verify("xor", model=tmp_path / "xor.json", frozen=True)
    assert result.weights == trained.weights
    assert result.not_checked == ["each weight alone (those shown are the model's)"]
    assert f"not checked: {result.not_checked[0]}" in str(result)


def test_the_json_has_both_lists():
    ran = CliRunner().invoke(main, ["verify", "and", "--rule", "averaged", "--json"])
    answer = json.loads(ran.stdout)
    assert (answer["not_checked"], answer["checked_on_copy"]) == ([COUNTERS], [HALVING])
