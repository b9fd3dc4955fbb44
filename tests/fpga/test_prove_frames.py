"""The frame layer's proofs, and faults that they must find."""

import pytest

from machines import frame_core
from mark1_golden import Format
from proving import Fault, assert_proved
from signoff_cases import cases

SMALL = frame_core(2, 7, 3, 4, Format(3))
CORES = {
    "small": SMALL,
    "two lanes": frame_core(1, 8, 8, 5, Format(3, signed=False), lanes=2, frozen=True),
    "axi": frame_core(2, 4, 2, 2, Format(3), bus="axi", frozen=True),
    "wishbone": frame_core(2, 4, 2, 2, Format(3), bus="wishbone", serial=True),
}
FAULTS = {
    "a frame is overwritten": Fault(
        SMALL, "layers", r"head == scan_oldest", "1'b0", "no_frame_is_overwritten"
    ),
    "it fires at its threshold": Fault(
        SMALL, "arithmetic", "has_total && total >", "has_total && total >=", "fires_above"
    ),
}


@pytest.mark.parametrize("core", cases(CORES, quick=["small"]))
def test_the_layer_is_proved(core):
    assert_proved(core, "layers", "arithmetic")


@pytest.mark.parametrize("fault", cases(FAULTS, quick=[]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
