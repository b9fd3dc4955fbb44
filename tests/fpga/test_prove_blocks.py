"""The tuned blocks equal the plain ones, and a proof notices when either of the two is changed."""

import pytest

from machines import machine
from mark1_fpga.formal import plain
from mark1_golden import Format
from proving import Fault, assert_proved, outcomes
from signoff_cases import cases
from table_machines import table_machine

SMALL = {"input_format": Format(2), "weight_format": Format(4)}
FOLDED = machine(3, lanes=2, classes=3, margin=1, **SMALL)
DELAYED = machine(1, classes=3, delay=2, **SMALL)
SHAPES = {
    "folded": FOLDED,
    "one clock": machine(pipeline=0, fire="ge", **SMALL),
    "in DSPs": machine(3, family="ecp5", **SMALL),
    "averaged": machine(rule="averaged", count_bits=2, **SMALL),
    "maxover": machine(3, lanes=2, rule="maxover", memory=4, **SMALL),
    "one table": table_machine(1, 1, sensors=2, form=Format(2)),
    "wide": machine(16, input_format=Format(16, 8), weight_format=Format(24, 12)),
}


@pytest.mark.parametrize("core", cases(SHAPES, quick=["folded"]))
def test_the_tuned_blocks_equal_the_plain_ones(core):
    assert_proved(core, "blocks")


def test_the_specification_is_the_plain_block_itself(monkeypatch):
    def firing_on_zero(_, *ports, comparator=plain.comparator):
        return comparator(machine(fire="ge", **SMALL), *ports)

    monkeypatch.setattr(plain, "comparator", firing_on_zero)
    assert outcomes(machine(**SMALL), only=["blocks"]) == {"blocks": "failed"}


FAULTS = {
    "a product of the wrong weight": Fault(
        FOLDED, "blocks", r"(product_1 = )weight_1", r"\1weight_0", "product_1_is_exact",
    ),
    "a product that does not wait in a stall": Fault(
        FOLDED, "blocks", r"advance(\) begin\s+product_0_d1)", r"advance || adding_first\1",
        "sums_as_the_plain_one",
    ),
    "a total that takes an idle clock's beat": Fault(
        FOLDED, "blocks", r" && adding_valid\)", ")", "sums_as_the_plain_one",
    ),
    "a margin that is one short": Fault(
        FOLDED, "blocks", r"(high_enough = total >= \d+'sd)2", r"\g<1>1", "moves_as|wrong_unit",
    ),
    "a weight that stops short of its limit": Fault(
        FOLDED, "blocks", r"(next_limit = .*'s?d)7;", r"\g<1>6;", "saturates_as_the_plain_one",
    ),
    "an early sign that fires on zero": Fault(
        machine(3, **SMALL), "blocks", r"(one_less >= )(\d+'sd)0", r"\1-\g<2>1", "any_wrong_unit",
    ),
    "a tie that goes to the later class": Fault(
        DELAYED, "equivalence", r"second_total > ", "second_total >= ", "has_the_largest_sum",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["a product that does not wait in a stall"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
