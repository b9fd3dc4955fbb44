"""A sample's way through the serial port and through DATA is proved, and a fault in it is found."""

import pytest

from machines import machine
from mark1_golden import Format
from proving import Fault, assert_proved
from signoff_cases import cases

SMALL = {"lanes": 2, "input_format": Format(3), "weight_format": Format(4)}
CORES = {"uart": machine(3, bus="uart", **SMALL), "registers": machine(3, bus="wishbone", **SMALL)}


@pytest.mark.parametrize("name", CORES)
def test_the_port_is_proved(name):
    assert_proved(CORES[name], name)


FAULTS = {
    "a bit that is one clock short": Fault(
        CORES["uart"], "uart", r"timer != 16'd1\)", "timer != 16'd2)", "bit|line",
    ),
    "a frame of any length": Fault(
        CORES["uart"], "uart", r" && position == length", "", "whole_request",
    ),
    "a part of a word that counts": Fault(
        CORES["registers"], "registers", r"(partial = ).*;", r"\g<1>0;", "spoil|drop",
    ),
}  # fmt: skip


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["a part of a word that counts"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
