"""A count that goes round."""

from myhdl import always_comb, always_seq, block

from mark1_hdl.parts.signals import Bit, Logic, Reset, Word


@block
def counter(clk: Bit, rst: Reset, enable: Bit, length: int, value: Word, at_end: Bit) -> Logic:
    """`value` runs from 0 to `length` - 1 and then starts again, one for each clock of `enable`."""

    @always_comb
    def watch() -> None:
        at_end.next = value == length - 1

    @always_seq(clk.posedge, rst)
    def count() -> None:
        if enable:
            value.next = 0 if at_end else value + 1

    return watch, count
