"""Each weight moves by the plain block's step, for its own sample's input and shift."""

from fractions import Fraction

import pytest

from machines import machine
from mark1_golden import Format
from proving import Fault, assert_proved
from signoff_cases import cases
from table_machines import table_machine

SMALL = {"input_format": Format(2), "weight_format": Format(4)}
HINGE = {"rule": "hinge", "input_format": Format(4, 1), "weight_format": Format(9, 6)}
ODD_RATE = machine(3, lanes=2, rate=Fraction(3, 4), **SMALL)
ONE_BEAT = machine(2, classes=3, **HINGE)
FOLDED = machine(2, lanes=1, **HINGE)
DELAYED = machine(2, lanes=1, delay=2, **HINGE)
TABLES = table_machine(3, 1, sensors=3, form=Format(2), lanes=2)
SHAPES = {
    "hinge in one beat": ONE_BEAT,
    "hinge with no pipeline": machine(1, pipeline=0, **HINGE),
    "hinge on a bus": machine(2, bus="wishbone", **HINGE),
    "delayed hinge": DELAYED,
    "delayed hinge tables": table_machine(
        3, 1, sensors=3, form=Format(2), lanes=2, delay=2, rule="hinge", weight_format=Format(6, 3)
    ),
    "an odd rate": ODD_RATE,
    "an odd rate on a bus": machine(2, bus="wishbone", rate=Fraction(3, 4), **SMALL),
    "voted": machine(2, lanes=1, rule="voted", vectors=3, count_bits=2, **SMALL),
}


@pytest.mark.parametrize("core", cases(SHAPES, quick=[]))
def test_the_steps_are_proved(core):
    assert_proved(core, "steps")


FAULTS = {
    "a tie that is rounded up": Fault(
        ODD_RATE, "steps", r"(assign nudge = ).*;", r"\g<1>2;", "takes_the_plain_step",
    ),
    "an update of a later weight": Fault(
        ODD_RATE, "steps", r"old <= weight_d1", "old <= weight", "the_one_that_was_read",
    ),
    "a step from the next sample's input": Fault(
        ONE_BEAT, "steps", r"feature_d2 <= feature_d1", "feature_d2 <= feature", "the_plain_step",
    ),
    "a step from another lane's input": Fault(
        ODD_RATE, "steps", r"\.feature\(feature_1\)", ".feature(feature_0)", "scales_its_own_input",
    ),
    "a shift that passes its limit": Fault(
        ONE_BEAT, "steps", r"(next_margin_shift = ).*;", r"\1wanted_margin_shift;", "documented",
    ),
    "a size from the last beat alone": Fault(
        FOLDED, "steps", r"\(added \| whole\)", "added", "largest_input",
    ),
    "a rate that falls late": Fault(
        FOLDED, "steps", r"(if \(\w*age)\[9\]", r"\1[10]", "documented",
    ),
    "a delayed step with the next sample's shift": Fault(
        DELAYED, "steps", r"shift <= update_shift_d1", "shift <= update_shift", "the_plain_step",
    ),
    "a step for a table that is not there": Fault(
        TABLES, "steps", r"(short_step = )write_row", r"\g<1>0", "takes_the_plain_step",
    ),
    "an update at the next sample's address": Fault(
        TABLES, "steps", r"old_place <= read_place_d1", "old_place <= read_place", "own_address",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["a shift that passes its limit"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
