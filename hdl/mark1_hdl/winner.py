"""Of several output units, the one with the largest sum; the first of them on a tie."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, bit, like
from mark1_hdl.parts.wiring import constant


@block
def match(clock: Clock, first: Bundle, second: Bundle, stages: int, better: Bundle) -> Logic:
    upset, total, unit = bit(), like(better.total), like(better.unit)

    @always_comb
    def compare() -> None:
        upset.next = second.total > first.total

    @always_comb
    def choose() -> None:
        total.next = second.total if upset else first.total
        unit.next = second.unit if upset else first.unit

    return (
        compare,
        choose,
        delay(clock, total, better.total, stages),
        delay(clock, unit, better.unit, stages),
    )


@block
def winner(clock: Clock, totals: Sequence[Sig], pipelined: bool, unit: Sig) -> Logic:
    """A knockout tournament, which takes a stage for each round if `pipelined`."""
    field = [Bundle(total=total, unit=constant(i, len(unit))) for i, total in enumerate(totals)]
    matches, best = [], []
    while len(field) > 1:
        pairs = [field[i : i + 2] for i in range(0, len(field), 2)]
        field = [
            Bundle(total=like(totals[0]), unit=like(unit) if pairs[1:] else unit) for _ in pairs
        ]
        best += field
        for pair, better in zip(pairs, field, strict=True):
            # A unit with no opponent plays itself, which synthesis reduces to its registers.
            matches.append(match(clock, pair[0], pair[-1], int(pipelined), better))
    return matches
