"""Which of the other units moves down."""

from collections.abc import Sequence

from myhdl import always_comb

from mark1_golden import Machine
from mark1_golden.rules.rivals import Draw
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, bit, like, signed, tied, word
from mark1_hdl.parts.winner import Contender, bracket, contest
from mark1_hdl.parts.wiring import wire
from mark1_hdl.rules.hinge.settings import hinge_of


def noisy_signal(machine: Machine) -> Signed:
    draw = hinge_of(machine).draw_on(machine)
    bits = max(machine.sum_format.bits - draw.dropped_bits, draw.noise_bits + 1) + 1
    return signed(bits, "a unit's sum without its low bits, plus noise")


@module
def noisy_sum(draw: Draw, total: Signed, noisy: Signed) -> Logic:
    """Adds noise of up to the margin to a sum. The noise is a few of the sum's own low bits, which
    change from sample to sample as if at random. It is combinational.

    total: a unit's sum
    """
    noise_at, noise_bits, dropped_bits = draw
    coarse = like(noisy, "the sum without its low bits")
    noise, mask = word(max(noise_bits, 1), "some of those bits"), (1 << noise_bits) - 1

    @always_comb
    def split() -> None:
        coarse.next = total >> dropped_bits
        noise.next = wrapped((total >> noise_at) & mask)

    @always_comb
    def add() -> None:
        noisy.next = coarse + noise

    return split, add


@module
def rival_draw(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    label: Word,
    pipelined: bool,
    rival: Word,
) -> Logic:
    """Draws the rival: of the units other than the label's, the one whose sum is the largest once
    noise is added, and the first of them on a tie. Were it always the strongest, classes that
    overlap would be pushed down more often than up.

    If it is pipelined, the noise takes a clock, and so does each level of comparators.

    totals: a unit's sum
    label: the right class, aligned with the sums
    rival: the unit that moves down
    """
    draw, noisy = hinge_of(machine).draw_on(machine), [noisy_signal(machine) for _ in totals]
    others = [bit("this is not the label's unit") for _ in totals]
    held, eligible = [like(each, "") for each in noisy], [like(each, "") for each in others]
    levels = bracket([Contender(t, tied(rival, i), eligible[i]) for i, t in enumerate(held)])

    @always_comb
    def exclude_label() -> None:
        for i in range(len(others)):
            others[i].next = label != i

    return (
        [noisy_sum(draw, total, each) for total, each in zip(totals, noisy, strict=True)],
        exclude_label,
        delay(clock, [noisy, others], [held, eligible], int(pipelined)),
        contest(clock, levels, pipelined),
        wire(levels[-1][0].unit, rival),
        probes(levels=levels, rival=rival),
    )
