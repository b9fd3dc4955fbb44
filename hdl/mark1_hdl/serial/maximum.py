"""The largest of values that come one unit at a time."""

from myhdl import always, always_comb

from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Bit, Logic, Signed, Word, bit, like, signed
from mark1_hdl.serial.control import Control


@module
def running_maximum(
    clk: Bit,
    control: Control,
    eligible: Bit,
    value: Signed,
    winner: Word,
    lead: Signed | None = None,
) -> Logic:
    """Keeps the largest of a sample's values as they are compared, and the first on a tie.

    That value is kept with every bit inverted, which costs nothing. The subtraction is then a
    plain addition, and needs no inverters of its own: a - b = ~(~a + b).

    eligible: 1: this unit takes part
    value: this unit's value
    winner: the unit that has the largest value so far
    lead: the largest value so far, minus this unit's
    """
    inverted = like(value, "the largest value so far, inverted")
    is_first = bit("no value of this sample has been kept yet")
    difference = signed(len(value) + 1, "the largest, minus this one") if lead is None else lead

    @always_comb
    def subtract() -> None:
        difference.next = ~(inverted + value)

    @always(clk.posedge)
    def keep() -> None:
        if control.taking:
            is_first.next = True
        elif control.comparing and eligible and (is_first or difference < 0):
            is_first.next = False
            inverted.next = ~value
            winner.next = control.unit

    return subtract, keep, probes(is_first=is_first, inverted=inverted)
