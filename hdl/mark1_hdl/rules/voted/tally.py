"""Adds up the votes of a unit's stored vectors."""

from myhdl import always

from mark1_hdl.fast.context import Context
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Logic, Signed, bit

TALLY_STAGES = 2
"""Clocks that the tally puts between a decision and the result stage."""


@module
def tally(context: Context, learning: Bit, total: Signed, count: Signed, score: Signed) -> Logic:
    """Adds up a unit's votes: each vector's count, with the sign of its sum.

    score: the votes so far, or the plain sum of a sample that learns
    """
    flow = context.flow
    positive, negative = bit(), bit()

    @always(context.clock.clk.posedge)
    def add() -> None:
        if flow.deciding.taken:
            positive.next = total > 0
            negative.next = total < 0
        if flow.deciding.taken and learning:
            score.next = total
        elif context.control.accepting:  # Between samples, start again from zero.
            score.next = 0
        elif context.clock.advance and flow.decided.valid and not learning:
            if positive:
                score.next = score + count
            elif negative:
                score.next = score - count

    return add
