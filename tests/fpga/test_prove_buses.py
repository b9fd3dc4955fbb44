"""The rules of the buses that carry samples through registers, and of narrow streams."""

import pytest

from machines import machine
from mark1_golden import Format
from proving import Fault, assert_proved
from signoff_cases import cases

SMALL = {"input_format": Format(3), "weight_format": Format(4)}
AXI_LITE = machine(3, lanes=2, bus="axi-lite", **SMALL)
WISHBONE = machine(3, lanes=2, bus="wishbone", **SMALL)
STREAMS = machine(3, lanes=2, bus="axi", stream_bits=16, **SMALL)

FAULTS = {
    "a write answered twice": Fault(
        AXI_LITE, "axi-lite", r"\(write_done && !is_posted\)", "write_done",
        "pile_up|no_response_before",
    ),
    "a wait with no end": Fault(
        AXI_LITE, "axi-lite", r"(waiting = )!timer\[\d+\]", r"\g<1>1", "the_wait_ends",
    ),
    "an ACK that outlasts STB": Fault(
        WISHBONE, "wishbone", r"(assign wb_ack = ).*;", r"\1answered;",
        "no_ack_without|its_own_data",
    ),
    "an ACK of an abandoned transfer": Fault(
        WISHBONE, "wishbone", r"wanted && offered && !", "wanted && !",
        "no_ack_without|carried_out_once|its_own_data",
    ),
    "a null byte that passes as data": Fault(
        STREAMS, "layers", r"(assign has_null = ).*;", r"\1!s_axis_tkeep[1];",
        "held_as_it_came|is_counted|full_transfer|ends_once",
    ),
    "a write with no strobes that counts": Fault(
        WISHBONE, "registers", r" && host_strobes != 4'd0", "", "tags_are_those|spoil|drop",
    ),
}  # fmt: skip


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"bus": "axi-lite"}, ["axi-lite"]),
        ({"bus": "wishbone"}, ["wishbone"]),
        ({"bus": "axi", "stream_bits": 8}, ["axi", "layers"]),
    ],
    ids=["axi-lite", "wishbone", "narrow streams"],
)
def test_the_rules_are_proved(options, names):
    assert_proved(machine(3, lanes=2, **SMALL, **options), *names)


@pytest.mark.parametrize("fault", cases(FAULTS, quick=["an ACK that outlasts STB"]))
def test_a_planted_fault_is_found(fault):
    fault.assert_found()
