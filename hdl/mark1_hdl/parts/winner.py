"""Of several output units, the one with the largest sum."""

from collections.abc import Sequence
from itertools import pairwise

from myhdl import always_comb, block

from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.runner_up import lead_over_runner_up
from mark1_hdl.parts.signals import Bit, Bundle, Clock, Logic, Signed, Word, bit, fixed, like, tied
from mark1_hdl.parts.wiring import wire


class Contender(Bundle):
    """In any one contest, at most one of them is not eligible."""

    def __init__(self, total: Signed, unit: Word, eligible: Bit | None = None) -> None:
        self.total, self.unit = total, unit
        self.eligible = fixed(bit(), True) if eligible is None else eligible

    def blank(self) -> "Contender":
        return Contender(like(self.total, ""), like(self.unit, ""))


def bracket(contenders: Sequence[Contender]) -> list[list[Contender]]:
    """The signals of each level of a tree of comparators. The last level has only the best."""
    levels = [list(contenders)]
    while len(last := levels[-1]) > 1:
        levels.append([contender.blank() for contender in last[::2]])
        if len(last) % 2:  # The last one meets no other at this level.
            levels[-1][-1].eligible = like(last[-1].eligible, "")
    return levels


@module
def larger(
    clock: Clock, first: Contender, second: Contender, stages: int, best: Contender
) -> Logic:
    """Passes on the larger of two sums with its unit's number, and the first on a tie.

    first_total: one sum
    first_unit: its unit
    first_eligible: 0: it must lose
    second_total: the other sum
    second_unit: its unit
    second_eligible: 0: it must lose
    best_total: the larger sum
    best_unit: its unit
    """
    second_wins, chosen = bit(), best.blank()

    @always_comb
    def compare() -> None:
        second_wins.next = second.eligible and (not first.eligible or second.total > first.total)

    @always_comb
    def choose() -> None:
        chosen.total.next = second.total if second_wins else first.total
        chosen.unit.next = second.unit if second_wins else first.unit

    return compare, choose, delay(clock, chosen, best, stages)


@block
def contest(clock: Clock, levels: Sequence[Sequence[Contender]], pipelined: bool) -> Logic:
    """Drives every level of a `bracket` but the first."""
    return [
        larger(clock, level[i], level[i + 1], int(pipelined), best)
        if level[i + 1 :]
        else delay(clock, level[i], best, int(pipelined))
        for level, winners in pairwise(levels)
        for i, best in zip(range(0, len(level), 2), winners, strict=True)
    ]


@module
def winner(
    clock: Clock, totals: Sequence[Signed], pipelined: bool, unit: Word, gap: Word | None = None
) -> Logic:
    """The winner: the unit with the largest sum, and the first of them on a tie.

    It is a tree of comparators. If it is pipelined, each level takes a clock.

    totals: a unit's sum
    unit: the winner's number
    gap: how far its sum leads the next largest
    """
    levels = bracket([Contender(total, tied(unit, i)) for i, total in enumerate(totals)])
    sums = [[contender.total for contender in level] for level in levels]
    return (
        contest(clock, levels, pipelined),
        wire(levels[-1][0].unit, unit),
        []
        if gap is None or gap.is_fixed
        else lead_over_runner_up(clock, sums, int(pipelined), gap),
        probes(levels=levels),
    )
