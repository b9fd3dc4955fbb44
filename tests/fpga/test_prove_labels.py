"""A sample whose label is no class changes neither the weights nor what the rule keeps."""

import pytest

from machines import machine
from mark1_golden import Format
from proving import Fault
from signoff_cases import cases

TINY = {"classes": 3, "input_format": Format(1, signed=False), "weight_format": Format(2)}
CLASSIC = machine(1, **TINY)
ON_A_BUS = machine(1, bus="wishbone", **TINY)
AVERAGED = machine(1, rule="averaged", count_bits=2, **TINY)
VOTED = machine(1, rule="voted", vectors=2, count_bits=2, **TINY)
HINGE = machine(1, rule="hinge", classes=3, input_format=Format(3, 1), weight_format=Format(5, 3))

FAULTS = {
    "an unchecked port": Fault(
        CLASSIC, "labels", r" && sample_label < 2'd3", "", "an_illegal_label",
    ),
    "a label cut short": Fault(
        ON_A_BUS, "labels", r"\(intake_label <", "(intake_label[1:0] <", "an_illegal",
    ),
    "an update of any sample": Fault(
        CLASSIC, "labels", r"(wrong += )deciding_learn && ", r"\1", "that_learns",
    ),
    "totals of any sample": Fault(
        AVERAGED, "labels", r"(spare += deciding_taken) && deciding_learn", r"\1", "rests",
    ),
    "votes for any sample": Fault(
        VOTED, "labels", r"\(deciding_taken && vote_learning", "(deciding_taken", "rests",
    ),
    "a rate from any sample": Fault(
        HINGE, "labels", r"(counting += deciding_taken) && \w+", r"\1", "rests",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["an unchecked port"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
