"""The delayed pipeline applies each update once, and exactly as late as it says."""

import pytest

from machines import machine
from mark1_golden import Format
from proving import Fault, outcomes
from signoff_cases import cases
from table_machines import table_machine

FOLDED = machine(2, lanes=1, delay=2, input_format=Format(2), weight_format=Format(3))
TABLES = table_machine(1, 1, sensors=2, form=Format(2), delay=4)


def test_a_delayed_core_is_proved():
    names = ["overflow", "saturation", "weights", "order", "data", "streams", "delay"]
    names += ["blocks", "equivalence", "steps"]
    assert outcomes(FOLDED) == dict.fromkeys(names, "proved")


FAULTS = {
    "an update a sample early": Fault(
        FOLDED, "delay", r"is_full +<= pending == .*;", "is_full <= 1;", "counted",
    ),
    "an access before the flush": Fault(
        FOLDED, "delay", r"(idle += )pending == \S+ && ", r"\1", "an_access",
    ),
    "an update that is repeated": Fault(
        FOLDED, "delay", r"pop += .*;", "pop = 0;", "numbered_alike",
    ),
    "a turn before its decision": Fault(
        FOLDED, "delay", r"rested <= !.*;", "rested <= 1;", "samples_are_apart",
    ),
    "an update that misses the last": Fault(
        TABLES, "delay", r"hits_late += .*;", "hits_late = 0;", "is_fresh",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["an update a sample early"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
