"""Serial cores, as converted Verilog."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from machines import machine, noise, random_weights
from mark1_golden import Format, Hinge, InputError, model_of
from mark1_golden.fingerprint import fingerprint
from mark1_hdl import pipeline_of, to_verilog
from mark1_hdl.parts.banked_rom import rom_banks
from mark1_hdl.serial.memories import initial_contents
from mark1_sim import verify
from proving import planted
from random_machines import extreme_samples
from table_machines import table_machine

STANDARD = {"input_format": Format(8, 5), "weight_format": Format(16, 11)}


def serial(inputs=3, classes=3, **options):
    return machine(inputs, classes=classes, serial=True, **options)


CORES = {
    "classic, one input": serial(1, 2, weight_format=Format(7), rate=Fraction(77, 256), margin=5),
    "hinge, two classes": serial(classes=2, rule="hinge", **STANDARD),
    "a one-bit sum": table_machine(1, 1, weight_format=Format(1), serial=True),
    "balance, trained": serial(
        rule=Hinge(balance=True, class_counts=(2, 3, 5)),
        init=random_weights(3, 3, Format(12)),
        **STANDARD,
    ),
    "frozen": serial(frozen=True, init=random_weights(3, 3, Format(16))),
    "tables": table_machine(3, classes=3, rule=Hinge(), trained=True, serial=True),
    "trainer": serial(memory=8),
}


@pytest.mark.parametrize("name", CORES)
def test_the_verilog_equals_the_model(name):
    assert verify(CORES[name], *extreme_samples(CORES[name]), epochs=3).failure is None


@pytest.mark.parametrize(
    ("pattern", "replacement", "blame"),
    [
        (r"(sum_value = \w+)", r"\1 + (control_unit == 1)", "the sum of unit 1"),
        (r"(sum_valid = \w+)", r"\1 && control_unit != 1", "X or Z"),
        (r"(trace_weights = \w+)", r"\1 ^ 1", "weight 0 of a unit that moved"),
    ],
    ids=["a wrong sum", "a missing sum", "a wrong weight"],
)
def test_the_bench_sees_what_the_core_does_not_keep(pattern, replacement, blame, tmp_path):
    core, faulty = serial(), tmp_path / "faulty.v"
    faulty.write_text(planted(pattern, replacement)(to_verilog(core)))
    assert blame in verify(core, *noise(core, 4), epochs=1, rtl=faulty).failure


@pytest.mark.parametrize("rule", ["classic", "hinge"])
def test_it_takes_the_stated_clocks(rule, only_training):
    core = serial(rule=rule, **STANDARD)
    inputs, labels = noise(core, 20)
    verdict, timing = verify(core, inputs, labels, epochs=1, simulator="myhdl"), pipeline_of(core)
    trace = model_of(core).present(inputs, labels)
    updating = trace.updated.sum() * timing.update_cost
    if rule == "classic":
        updating = np.count_nonzero(trace.moves) * core.weights_per_sample
    assert verdict.failure is None
    assert verdict.cycles == 19 * timing.sample_clocks + 2 + timing.latency + updating


def test_32_inputs_and_7_classes_learn_a_sample_within_350_clocks():
    timing = pipeline_of(serial(32, 7, rule="hinge"))
    assert timing.sample_clocks + timing.update_cost <= 350


def test_a_saved_state_suits_the_serial_core_and_the_parallel_one():
    assert fingerprint(serial()) == fingerprint(replace(serial(), serial=False))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        *(({"rule": rule}, rule) for rule in ("averaged", "voted", "pocket", "maxover")),
        ({"lanes": 2}, "--lanes"),
        ({"pipeline": 0}, "--pipeline"),
        ({"delay": 1}, "--delay"),
        ({"minimal": True}, "--minimal"),
    ],
)
def test_other_crossings_are_refused(options, named):
    with pytest.raises(InputError, match=f"--serial cannot go with .*{named}"):
        serial(**options)


def test_weights_come_from_the_right_bank_of_their_rom():
    init = np.array(random_weights(85, 3, Format(9)))
    init[-1, -1] = -32768  # in a bank of two rows, which is wider than the first
    core = serial(85, frozen=True, init=tuple(map(tuple, init.tolist())))
    assert [bank[:2] for bank in rom_banks(initial_contents(core))] == [(256, 9), (2, 16)]
    assert verify(core, *noise(core, 2), epochs=1).failure is None


@pytest.mark.parametrize("simulator", ["icarus", "myhdl"])
def test_the_last_bank_may_have_fewer_rows_than_addresses(simulator):
    init = tuple(map(tuple, random_weights(256, 1, Format(9))))
    core = serial(256, classes=2, frozen=True, init=init)
    assert [bank.depth for bank in rom_banks(initial_contents(core))] == [256, 1]
    assert verify(core, *noise(core, 2), epochs=1, simulator=simulator).failure is None
