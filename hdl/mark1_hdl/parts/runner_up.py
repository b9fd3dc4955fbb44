"""The gap between the best two sums, found beside the winner for a bus that needs it at once."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, fixed, like


@module
def second_largest(
    clock: Clock,
    leaders: Sequence[Signed],
    followers: Sequence[Signed],
    stages: int,
    second: Signed,
) -> Logic:
    """Where two groups of sums meet, the runner-up is the loser or the winner's own runner-up.

    leaders: a group's largest sum
    followers: its second largest
    second: the second largest of both groups
    """
    (left, right), (behind_left, behind_right), chosen = leaders, followers, like(second)

    @always_comb
    def choose() -> None:
        if right > left:
            chosen.next = behind_right if behind_right > left else left
        else:
            chosen.next = behind_left if behind_left > right else right

    return choose, delay(clock, chosen, second, stages)


@block
def lead_over_runner_up(
    clock: Clock, levels: Sequence[Sequence[Signed]], stages: int, gap: Word
) -> Logic:
    """`levels` has the sums at each level of the winner's tree, which takes `stages` clocks."""
    (largest,), logic = levels[-1], []
    nothing = fixed(largest, largest.min)  # A single sum has no runner-up.
    runners_up = [[nothing] * len(levels[0])]
    for leaders in levels[:-1]:
        followers, merged = runners_up[-1], []
        for pair in (slice(i, i + 2) for i in range(0, len(leaders), 2)):
            second = like(largest, "the second largest sum of a group")
            if leaders[pair][1:]:
                logic.append(second_largest(clock, leaders[pair], followers[pair], stages, second))
            elif followers[-1] is nothing:
                second = nothing
            else:
                logic.append(delay(clock, followers[-1], second, stages))
            merged.append(second)
        runners_up.append(merged)
    (runner_up,) = runners_up[-1]

    @always_comb
    def subtract() -> None:
        gap.next = wrapped(largest - runner_up)

    return logic, subtract


@block
def distance_from_zero(total: Signed, gap: Word) -> Logic:
    """With two classes there is one sum, and it stands against zero."""

    @always_comb
    def take_magnitude() -> None:
        gap.next = wrapped(-total if total < 0 else total)

    return take_magnitude
