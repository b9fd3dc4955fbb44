"""Of the other units, the one with the largest sum, and how far a unit's sum leads it."""

from collections.abc import Sequence

from myhdl import always_comb

from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.select import choose
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, bit, like, signed, tied
from mark1_hdl.parts.winner import Contender, bracket, contest


def rival_stages(units: int) -> int:
    """One for each level of the tree of comparators, and one for the subtraction."""
    return (units - 1).bit_length() + 1


@module
def rival_finder(
    clock: Clock, totals: Sequence[Signed], label: Word, pipelined: bool, lead: Signed, rival: Word
) -> Logic:
    """Finds the largest sum but for the label's, and the first of them on a tie.

    totals: a unit's sum
    label: the right class or the answer, aligned with the sums
    lead: the label's sum minus the rival's
    rival: the rival's unit
    """
    others = [bit("this is not the label's unit") for _ in totals]
    levels = bracket([Contender(t, tied(rival, i), others[i]) for i, t in enumerate(totals)])
    best, own, own_held = levels[-1][0], like(totals[0], "the label's sum"), like(totals[0], "")
    difference = signed(len(lead))

    @always_comb
    def exclude_label() -> None:
        for i in range(len(others)):
            others[i].next = label != i

    @always_comb
    def subtract() -> None:
        difference.next = own_held - best.total

    return (
        exclude_label,
        contest(clock, levels, pipelined),
        choose(label, totals, own),
        delay(clock, own, own_held, len(levels) - 1 if pipelined else 0),
        subtract,
        delay(clock, [difference, best.unit], [lead, rival], int(pipelined)),
        probes(levels=levels, own_held=own_held, lead=lead, rival=rival),
    )
