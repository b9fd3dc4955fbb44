"""The proofs on hinge cores, whose decisions can come some steps after their sums."""

import pytest

from machines import machine
from mark1_golden import Format, Hinge
from proving import Fault, assert_proved, outcomes
from signoff_cases import cases, first_is_quick

SMALL = {"input_format": Format(3, 1), "weight_format": Format(5, 3)}
ONE_UNIT = machine(1, rule=Hinge(balance=True, class_counts=(3, 1)), **SMALL)
THREE_UNITS = machine(2, rule=Hinge(), classes=3, lanes=1, **SMALL)
SPARE = machine(1, rule=Hinge(spare_classes=1), classes=3, **SMALL)


def test_the_decision_of_one_unit_is_proved():
    assert_proved(ONE_UNIT, "judge")


def test_every_property_is_proved():
    names = ["overflow", "saturation", "weights", "order", "data", "streams", "judge", "labels"]
    names += ["blocks", "equivalence", "steps"]
    assert outcomes(THREE_UNITS) == dict.fromkeys(names, "proved")


@pytest.mark.parametrize("name", first_is_quick(["judge", "data"]))
def test_a_spare_class_is_proved_to_stay_out_until_it_is_taught(name):
    assert_proved(SPARE, name)


FAULTS = {
    "a label that is its own rival": Fault(
        THREE_UNITS, "judge", r"other_1 = .*;", "other_1 = 1;", "is_fair",
    ),
    "noise that is subtracted": Fault(
        THREE_UNITS, "judge", r"(noisy += coarse) \+", r"\1 -", "draw0_",
    ),
    "a run that never ends": Fault(
        THREE_UNITS, "judge", r"(exhausted += ).*;", r"\g<1>0;", "only_a_missed_margin",
    ),
    "a run that outlasts its label": Fault(
        SPARE, "judge", r"(so_far += ).*;", r"\1repeats;", "of_a_run|a_run_",
    ),
    "a spare class that competes untaught": Fault(
        SPARE, "judge", r"(ranked += ).*;", r"\1total;", "its_own_sum|is_fair",
    ),
    "a third unit that moves": Fault(
        THREE_UNITS, "judge", r"(decision_2_down = ).*;", r"\1!decision_2_up;", "only_the_rival",
    ),
    "an update just outside the margin": Fault(
        THREE_UNITS, "judge", r"(over_2 = .*)!= 6'd0", r"\1> 6'd1", "only_a_missed_margin",
    ),
    "a rival that moves up": Fault(
        THREE_UNITS, "judge", r"(move_1_up_due += move_1_)up", r"\1down", "move_as_decided",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["a third unit that moves"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
