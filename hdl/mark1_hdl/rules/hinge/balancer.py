"""Shares out the hinge rule's updates among classes of unequal size."""

from myhdl import always_comb, always_seq

from mark1_golden.rules.rate_control import CREDIT, WHOLE_SHARE
from mark1_hdl.fast.pipelines.flow import Deciding
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Clock, Logic, Word, below, word


@module
def balancer(
    clock: Clock, shares: tuple[int, ...], deciding: Deciding, due: Bit, credit: Word, allowed: Bit
) -> Logic:
    """The balancer: a common class takes only its share of the updates that it is due. Each adds
    that share to the credit, and the carry lets one through.

    due: the sample learns, and violates the margin
    allowed: 1: the sample may update
    """
    table = (*shares, *[0] * (deciding.label.max - len(shares)))
    share, total = below(WHOLE_SHARE + 1, "the label's share"), word(len(credit) + 1)
    carry, load, loaded = len(credit), deciding.registers.loads[CREDIT], deciding.registers.word

    @always_comb
    def look_up() -> None:
        share.next = table[deciding.label]

    @always_comb
    def add() -> None:
        total.next = credit + share

    @always_comb
    def allow() -> None:
        allowed.next = total[carry]

    @always_seq(clock.clk.posedge, clock.rst)
    def save() -> None:
        if deciding.taken and due:
            credit.next = total[carry:]
        if load:
            credit.next = loaded[carry:]

    return look_up, add, allow, save
