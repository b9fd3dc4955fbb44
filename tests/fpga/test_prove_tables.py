"""What is proved of a core with tables."""

import pytest

from mark1_fpga.formal.prover import findings
from mark1_golden import Format
from proving import PATIENCE, Fault, outcomes
from signoff_cases import cases, in_signoff
from table_machines import table_machine

SMALL = {"sensors": 3, "form": Format(2)}
FOLDED = table_machine(3, 1, lanes=2, **SMALL)
LAYERS = {"layers", "arithmetic"}
LEARNING = {"overflow", "saturation", "weights", "order", "data", "streams", *LAYERS}
LEARNING |= {"blocks", "equivalence", "steps"}


@pytest.mark.parametrize(
    ("core", "proved"),
    [
        (FOLDED, LEARNING),
        in_signoff(
            table_machine(2, 1, lanes=2, classes=3, rule="hinge", **SMALL),
            LEARNING | {"judge", "labels"},
        ),
        (
            table_machine(3, 1, lanes=2, frozen=True, **SMALL),
            {"overflow", "order", "data", "streams", *LAYERS},
        ),
    ],
    ids=["folded", "hinge, all at once", "frozen"],
)
def test_each_property_is_proved(core, proved):
    assert outcomes(core) == dict.fromkeys(proved, "proved")


def test_so_it_is_where_the_tables_fill_every_lane():
    """No lane is then idle in the last beat, and so the Verilog has no signal for its row."""
    core = table_machine(4, 1, lanes=2, **SMALL)
    assert [found.outcome for found in findings(core, PATIENCE, only=["weights"])] == ["proved"]


FAULTS = {
    "a sample that is overwritten": Fault(
        FOLDED, "layers", r"(has_room = )can_copy \|\| !full", r"\g<1>1",
        "overwritten|samples_are_counted",
    ),
    "a first beat that does not wait": Fault(
        FOLDED, "layers", r" && has_room;", ";", "overwritten|stands_still",
    ),
    "a load that goes to every lane": Fault(
        FOLDED, "weights", r"load_slot == 1'[bd]1|&& load_slot\b", "&& 1", "changes_only_when_due",
    ),
    "an address that the weight port keeps": Fault(
        FOLDED, "data", r"= access_reading \? weight", "= 1 ? weight", "is_multiplied_as_it_came",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["a first beat that does not wait"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
