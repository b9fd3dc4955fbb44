"""The proofs on serial cores."""

import pytest

from machines import machine, random_weights
from mark1_golden import Format, Hinge
from proving import Fault, assert_proved, outcomes
from signoff_cases import cases
from table_machines import table_machine

SMALL = {"input_format": Format(3, 1), "weight_format": Format(5, 3), "serial": True}
WEIGHTS = random_weights(2, 3, Format(5))
CLASSIC = machine(2, classes=3, init=WEIGHTS, **SMALL)
HINGE = machine(2, classes=3, rule=Hinge(), **SMALL)
OTHERS = {
    "classic": CLASSIC,
    "one unit on a bus": machine(
        1, rule=Hinge(balance=True, class_counts=(3, 1)), bus="wishbone", **SMALL
    ),
    "a spare class": machine(2, classes=4, rule=Hinge(spare_classes=1), **SMALL),
    "frozen": machine(2, classes=3, frozen=True, init=WEIGHTS, **SMALL),
    "tables": table_machine(3, classes=3, rule=Hinge(), trained=True, serial=True),
}


def test_a_hinge_core_equals_the_plain_blocks():
    assert_proved(HINGE, "equivalence")


def test_a_hinge_core_that_never_halves_its_steps_is_proved():
    core = machine(1, classes=3, rule=Hinge(), **SMALL | {"weight_format": Format(4)})
    assert core.rule.most_shift(core) == 0
    assert_proved(core, "steps")


@pytest.mark.parametrize("core", cases(OTHERS, quick=[]))
def test_every_property_is_proved(core):
    assert set(outcomes(core).values()) == {"proved"}


FAULTS = {
    "a product that loses its sign": Fault(
        CLASSIC, "overflow", r"weight_0 \* input_0", "weight_0 * $unsigned(input_0)", "is_exact",
    ),
    "a weight that wraps": Fault(
        CLASSIC, "saturation", r"(assign updated = ).*;", r"\1wanted[4:0];", "saturates",
    ),
    "a load past the end": Fault(
        CLASSIC, "weights", r"(weight_write) && access_is_weight", r"\1", "only_when_due",
    ),
    "a unit that is not restored": Fault(
        CLASSIC, "weights", r"(at_end && control_unit != 2'd)2(\) control_unit <= control_unit)",
        r"\g<1>1\2", "reaches_every_weight",
    ),
    "a result that is not waited for": Fault(
        CLASSIC, "order", r"if \(result_ready\) (state <= IDLE)", r"\1", "one_sample|shown_once",
    ),
    "an access within a sample": Fault(
        CLASSIC, "order", r"(!sample_valid) && control_index == 2'd0", r"\1", "index_",
    ),
    "an input that is not read again": Fault(
        CLASSIC, "data", r"(wanted = !control_restoring)", r"\1 && !control_summing", "its_index",
    ),
    "a sum that starts from the last": Fault(
        CLASSIC, "data", r"total <= 9'd0", "total <= total", "sum_so_far",
    ),
    "a result that changes": Fault(
        CLASSIC, "streams", r"(if \(control_updating)(\) result_updated)", r"\1 || result_valid\2",
        "stands_still",
    ),
    "a tie that goes to the later unit": Fault(
        CLASSIC, "equivalence", r"(difference <)( 10'sd0)", r"\1=\2", "first_of_the_largest",
    ),
    "a gap that forgets earlier units": Fault(
        HINGE, "judge", r"gap_violates \|\| (found_violates)", r"\1", "the_gap|missed_margin",
    ),
    "a rival that is not drawn": Fault(
        HINGE, "judge", r"(noise = ).*;", r"\g<1>0;", "the_rival_",
    ),
    "a run that begins late": Fault(
        HINGE, "judge", r"(in_run += same && repeats\[4:)2", r"\g<1>3", "a_run_begins",
    ),
    "a spare class that answers untaught": Fault(
        OTHERS["a spare class"], "data", r"(ranked += ).*;", r"\1total;", "all_its_products",
    ),
    "a register that counts any sample": Fault(
        HINGE, "labels", r"(counting = \w+) && \w+_learn", r"\1", "_rests",
    ),
    "a step down that is one short": Fault(
        CLASSIC, "steps", r"(directed = ).*;", r"\1inverted;", "plain_step",
    ),
    "a large sample with a full step": Fault(
        HINGE, "steps", r"(input_shift = )size", r"\g<1>0", "the_shift_is",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["an input that is not read again"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
