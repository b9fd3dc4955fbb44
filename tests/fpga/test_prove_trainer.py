"""The trainer is proved under each rule's program, and a fault in any of its parts is found."""

import pytest

from machines import machine
from mark1_fpga.formal import findings
from mark1_golden import Format
from proving import PATIENCE, Fault
from signoff_cases import cases, first_is_quick

SMALL = {"input_format": Format(2), "weight_format": Format(4), "counter_bits": 4}
IN_ORDER = machine(3, lanes=2, memory=3, **SMALL)
POCKET = machine(1, rule="pocket", memory=17, **SMALL)
MAXOVER = machine(1, rule="maxover", memory=2, **SMALL)


@pytest.mark.parametrize(
    "core", first_is_quick([IN_ORDER, POCKET, MAXOVER], ["epochs", "pocket", "maxover"])
)
def test_the_trainer_is_proved(core):
    (found,) = findings(core, PATIENCE, only=["trainer"])
    assert (found.outcome, found.detail) == ("proved", "")
    assert found.scope.startswith("the trainer alone")


FAULTS = {
    "a full memory that takes one more": Fault(
        IN_ORDER, "trainer", r" && memory_count != 2'd3", "", "is_in_range|stored",
    ),
    "an update that does not spoil its epoch": Fault(
        IN_ORDER, "trainer", r"(run_learned = )!updated", r"\g<1>1", "converges",
    ),
    "a shuffle that repeats a slot": Fault(
        POCKET, "trainer", r"(folded = added) \^", r"\1 |", "undone",
    ),
    "a step to an empty slot": Fault(
        MAXOVER, "trainer", r"(run_peek_number <= 1'.)0", r"\g<1>1", "filled_slot",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["a full memory that takes one more"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
