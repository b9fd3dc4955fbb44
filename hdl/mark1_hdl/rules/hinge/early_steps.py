"""The steps of a sample of one beat, worked out beside its sum. Only its margin shift has to
wait."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden.rules.rate_control import FAR_SHIFT
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.step import shifted_step
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Logic, Signed, Word, like, word
from mark1_hdl.rules.hinge.sample_size import sample_size, size_signal
from mark1_hdl.rules.hinge.settings import deciding_of, hinge_of
from mark1_hdl.rules.hinge.steps import hinge_bias_step

LEAST_DECISION_STAGES = 2
"""One to measure the sample, and one to add up its halvings."""


@block
def early_hinge_steps(
    context: Context, summed: Sequence[Signed], features: Sequence[Signed], steps: Sequence[Signed]
) -> Logic:
    clock, machine, deciding = context.clock, context.machine, deciding_of(context)
    shift, margin_shift = like(deciding.shift, ""), like(deciding.margin_shift, "")
    undivided, stages = [like(step, "") for step in steps], context.pipeline.step_latency
    size = size_signal()
    return (
        sample_size(context, summed, size, stages_early=1),
        early_shift(context, size, shift, margin_shift),
        [
            shifted_step(clock, machine, stages, feature, shift, step)
            for feature, step in zip(features, undivided[:-1], strict=True)
        ],
        hinge_bias_step(clock, machine, 1, shift, undivided[-1]),
        [
            step_divider(margin_shift, before, step)
            for before, step in zip(undivided, steps, strict=True)
        ],
    )


@module
def early_shift(context: Context, size: Word, shift: Word, margin_shift: Word) -> Logic:
    """How often a sample's steps are halved, in two parts that together stay within the limit.

    The age's shift changes only with an update, and that drops every sample that is in flight.

    shift: the halvings that are known ahead, at the sample's decision
    margin_shift: those that its decision adds, one clock later
    total: the halvings that are known ahead, before they are limited
    room: halvings that are left for the margin shift
    """
    deciding, most = deciding_of(context), hinge_of(context.machine).most_shift(context.machine)
    total, limited = word(len(shift) + 1), like(shift, "")
    room, next_room, next_margin_shift = (like(margin_shift, "") for _ in range(3))

    @always_comb
    def add() -> None:
        total.next = size + context.io.rate_shift + deciding.age_shift

    @always_comb
    def limit() -> None:
        limited.next = wrapped(total if total < most else most)
        next_margin_shift.next = deciding.margin_shift if deciding.margin_shift < room else room

    @always_comb
    def find_room() -> None:
        next_room.next = wrapped(FAR_SHIFT if limited < most - FAR_SHIFT else most - limited)

    registers = delay(
        context.clock, [limited, next_room, next_margin_shift], [shift, room, margin_shift], 1
    )
    return add, limit, find_room, registers


@module
def step_divider(margin_shift: Word, undivided: Signed, step: Signed) -> Logic:
    """Halves a step as often as the decision says. It is combinational.

    margin_shift: how often to halve it
    undivided: the step for a wrong answer
    step: the step to take
    """

    @always_comb
    def divide() -> None:
        step.next = undivided >> margin_shift

    return divide
