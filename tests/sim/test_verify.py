"""Whole cores, as converted Verilog under cocotb."""

import re
from fractions import Fraction
from itertools import cycle, product

import numpy as np
import pytest

from machines import PAIRS, machine, noise, random_weights, table
from mark1_golden import Format, model_of
from mark1_hdl import pipeline_of
from mark1_sim import SIMULATORS, verify
from mark1_sim.bench import checks
from signoff_cases import in_signoff


@pytest.mark.signoff
def test_the_verilog_learns_14_of_the_16_functions_of_two_bits(only_training):
    core, unlearned = machine(input_format=Format(1, signed=False)), []
    for labels in product([0, 1], repeat=4):
        verdict = verify(core, np.array(PAIRS), np.array(labels), epochs=20)
        assert verdict.failure is None
        assert verdict.run.converged == (verdict.train_classes.tolist() == list(labels))
        if not verdict.run.converged:
            unlearned.append(labels)
    assert unlearned == [(0, 1, 1, 0), (1, 0, 0, 1)]


@pytest.mark.parametrize("simulator", SIMULATORS)
def test_every_simulator_gives_the_same_figures_and_a_scope_for_each_block(simulator, tmp_path):
    waves = tmp_path / "link.vcd"
    waves.symlink_to("waves.vcd")
    verdict = verify(machine(), *table("watermelon"), epochs=100, simulator=simulator, waves=waves)
    assert verdict.failure is None
    assert (verdict.weights.tolist(), verdict.cycles) == ([[15, -148, -8]], 97)
    dump = (tmp_path / "waves.vcd").read_text()
    assert "sample_ready" in dump
    scopes = " ".join(re.findall(r"\$scope module (\S+)", dump))
    for block in "accumulator", "comparator", "update_unit":
        assert block in scopes


# Every depth with one beat, with two, and with one of the other lane counts, by turns.
LANES_AND_DEPTHS = [
    (lanes, depth) if turn == depth % 3 else in_signoff(lanes, depth)
    for depth, other in zip(range(7), cycle([1, 2, 4]))
    for turn, lanes in enumerate([5, 3, other])
]


@pytest.mark.parametrize(("lanes", "pipeline"), LANES_AND_DEPTHS)
def test_every_lane_count_and_depth_matches_and_takes_the_stated_clocks(lanes, pipeline):
    core = machine(5, weight_format=Format(7), lanes=lanes, pipeline=pipeline)
    inputs, labels = noise(core, 40)
    verdict, schedule = verify(core, inputs, labels, epochs=1), pipeline_of(core)
    assert verdict.failure is None
    assert verdict.saturations > 0
    updates_before_last = model_of(core).present(inputs, labels).updated[:-1].sum()
    streaming = 40 * core.beats - 1 + schedule.latency
    assert verdict.cycles == streaming + updates_before_last * schedule.update_cost


WIDE = Format(40, 10)


@pytest.mark.parametrize("simulator", ["icarus", in_signoff("myhdl")])
@pytest.mark.parametrize(
    "core",
    [
        machine(3, input_format=Format(20, 3), weight_format=WIDE, init=random_weights(3, 1, WIDE)),
        machine(3, input_format=Format(34), weight_format=Format(24), margin=2**40, lanes=2),
        machine(1, input_format=Format(1), weight_format=Format(1)),
        machine(3, input_format=Format(5, 2, signed=False), rate=Fraction(77, 256), lanes=2),
        machine(3, classes=3, pipeline=0),
        machine(2, classes=5, lanes=1, init=random_weights(2, 5, Format(16))),
        machine(17, lanes=1),
        machine(4, lanes=1, rule="averaged", count_bits=3),
        machine(4, classes=3, frozen=True, init=random_weights(4, 3, Format(16)), lanes=3),
        machine(2, frozen=True, pipeline=0),
    ],
    ids=lambda core: f"{core.inputs}x{core.input_format.bits}x{core.classes}",
)
def test_unusual_machines_match(core, simulator):
    inputs, labels = noise(core, 12)
    verdict, model = verify(core, inputs, labels, epochs=1, simulator=simulator), model_of(core)
    model.present(inputs, labels)
    assert verdict.failure is None
    assert np.array_equal(verdict.weights, model.weights)


def test_blocks_follow_each_other_with_no_lost_clock(monkeypatch):
    core = machine(3, lanes=2)
    inputs, labels = noise(core, 10)
    whole = verify(core, inputs, labels, epochs=5)
    monkeypatch.setattr(checks, "BLOCK_SAMPLES", 7)
    in_blocks = verify(core, inputs, labels, epochs=5, simulator="myhdl")
    assert (in_blocks.failure, in_blocks.cycles, in_blocks.run) == (None, whole.cycles, whole.run)


def test_a_run_of_several_blocks_reports_its_progress():
    core, seen = machine(1, pipeline=0), []
    verdict = verify(core, *noise(core, 200), epochs=90, progress=lambda *done: seen.append(done))
    assert (verdict.failure, verdict.cycles) == (None, 18_000)
    assert seen[-1] == (18_200, 18_200)


@pytest.mark.parametrize(("rule", "goal"), [in_signoff("pocket", "margin"), ("maxover", "count")])
def test_a_trainer_on_many_noisy_samples_matches_over_several_records(rule, goal):
    core = machine(3, weight_format=Format(24, 8), rule=rule, goal=goal, memory=300)
    verdict = verify(core, *noise(core, 300), epochs=30)
    assert verdict.failure is None
    assert verdict.run.epochs == 30
