"""How a decision becomes a move of the weights: in a second pass over its sample, or at once."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_hdl.fast.pipelines.flow import Direction, Flow
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.signals import Bit, Clock, Logic, Sig, like, named_after


@block
def moves_in_a_pass(
    clock: Clock, flow: Flow, issuing: Bit, stages: int, wanted: Sequence[Bit], given: Sequence[Sig]
) -> Logic:
    """The decision is held while each beat is fetched again, and waits `stages` for its steps."""
    update_due = like(flow.write.update, "a beat's weights will be written in the next clock")
    held = [named_after(flag, "_held", like(flag)) for flag in given]
    due = [named_after(flag, "_due", like(flag)) for flag in given]

    @always_comb
    def release() -> None:
        for i in range(len(due)):
            due[i].next = held[i] and update_due

    return (
        flag_delay(clock, issuing, update_due, stages),
        flag_delay(clock, update_due, flow.write.update, 1),
        register(clock.clk, flow.deciding.taken, wanted, held),
        release,
        delay(clock, due, given, 1),
        probes(held=held),
    )


@block
def moves_by_decision(
    clock: Clock, flow: Flow, summed: Bit, wanted: Sequence[Bit], given: Sequence[Sig]
) -> Logic:
    """Each unit moves in the clock after the decision, if that asks for an update."""
    directions, due = list(wanted), [named_after(flag, "_due", like(flag)) for flag in given]

    @always_comb
    def release() -> None:
        for i in range(len(due)):
            due[i].next = directions[i] and summed and flow.deciding.wrong

    return release, flag_delay(clock, due, given, 1, flush=flow.decided.update), probes(held=given)


@block
def move_by_label(flow: Flow, summed: Bit, move: Direction) -> Logic:
    """The only unit's step is turned towards the label while the sample is still being decided.
    All that is left to the decision is whether the new weights are written."""

    @always_comb
    def direct() -> None:
        flow.preparing.update.next = summed
        move.up.next = summed and flow.deciding.label == 1
        move.down.next = summed and flow.deciding.label == 0

    return direct
