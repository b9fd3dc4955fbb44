"""The delayed pipeline's Verilog, against the model."""

from dataclasses import replace

import pytest

from machines import machine, table
from mark1_golden import Format
from mark1_hdl import pipeline_of
from mark1_sim import verify
from random_machines import extreme_samples
from table_machines import table_machine

HINGE = {"rule": "hinge", "weight_format": Format(16, 8)}
CORES = {
    "classic": machine(3),
    "in one stage": machine(3, pipeline=0),
    "in RAM": machine(17, lanes=1),
    "with DSP registers": machine(3, lanes=2, family="ecp5"),
    "hinge": machine(2, classes=3, **HINGE),
    "averaged": machine(2, rule="averaged", count_bits=3),
    "averaged in two beats": machine(3, lanes=2, rule="averaged"),
    "tables in one beat": table_machine(count=2, lanes=2, classes=3),
    "tables in two beats": table_machine(
        count=3, lanes=2, rule="hinge", weight_format=Format(8, 4)
    ),
    "behind a bus": machine(2, bus="axi", memory=8),
}


def with_least_delay(core):
    return replace(core, delay=pipeline_of(replace(core, delay=1)).least_delay)


@pytest.mark.parametrize("name", CORES)
def test_a_delayed_core_equals_the_model(name):
    core = with_least_delay(CORES[name])
    assert verify(core, *extreme_samples(core), epochs=5).failure is None


@pytest.mark.parametrize("lanes", [1, 2])
def test_the_least_delay_costs_no_clock_and_a_shorter_one_does(lanes, only_training):
    core = with_least_delay(machine(2, lanes=lanes))
    clocks = [
        verify(replace(core, delay=delay), *table("xor"), epochs=25).cycles
        for delay in (core.delay, core.delay - 1)
    ]
    assert clocks[0] == 100 * core.beats - 1 + pipeline_of(core).latency
    assert clocks[1] > clocks[0]


def test_the_trainer_does_not_stop_while_an_update_is_pending():
    verdict = verify(machine(delay=9, memory=4), *table("or"), epochs=100)
    assert verdict.failure is None
    assert verdict.run.converged
    assert verdict.run.updates_by_epoch[-3:] == (0, 0, 0)
