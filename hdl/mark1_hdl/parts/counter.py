"""A count that goes round."""

from myhdl import always_comb, always_seq, block

from mark1_hdl.parts.signals import Logic, Sig


@block
def counter(clk: Sig, rst: Sig, step: Sig, length: int, value: Sig, at_end: Sig) -> Logic:
    """`value` runs from 0 to `length` - 1 and then starts again, one for each clock of `step`."""
    last = length - 1

    @always_comb
    def watch() -> None:
        at_end.next = value == last

    @always_seq(clk.posedge, rst)
    def count() -> None:
        if step:
            value.next = 0 if at_end else value + 1

    return watch, count
