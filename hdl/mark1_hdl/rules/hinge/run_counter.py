"""Keeps a long run of one label from pulling every answer its way."""

from myhdl import always_comb, always_seq

from mark1_golden.rules.rate_control import LAST_LABEL, REPEATS, RUN_BEGINS, RUN_ENDS
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Clock, Logic, Word, bit, like
from mark1_hdl.rules.hinge.settings import HingeDeciding


@module
def run_counter(
    clock: Clock, deciding: HingeDeciding, last_label: Word, repeats: Word, exhausted: Bit
) -> Logic:
    """The run counter: it counts the updates since the label last changed. After a few of them the
    label is in a run, and after a few more it updates nothing until another label has been seen.

    exhausted: 1: the sample's label has had all the updates that a run may have
    """
    same, so_far = bit("the label has not changed"), like(repeats, "the updates of this run")
    load_label, load_repeats = deciding.registers.loads[LAST_LABEL : REPEATS + 1]
    loaded, label_bits, repeat_bits = deciding.registers.word, len(last_label), len(repeats)
    begin_bit, end_bit = RUN_BEGINS.bit_length() - 1, RUN_ENDS.bit_length() - 1

    @always_comb
    def compare() -> None:
        same.next = deciding.label == last_label

    @always_comb
    def measure() -> None:
        so_far.next = repeats if same else 0
        deciding.in_run.next = same and repeats[repeat_bits:begin_bit] != 0
        exhausted.next = same and repeats[end_bit]

    @always_seq(clock.clk.posedge, clock.rst)
    def count() -> None:
        if deciding.taken and deciding.learn:
            last_label.next = deciding.label
            repeats.next = so_far + 1 if deciding.wrong else so_far
        if load_label:
            last_label.next = loaded[label_bits:]
        if load_repeats:
            repeats.next = loaded[repeat_bits:]

    return compare, measure, count
