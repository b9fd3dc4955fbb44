"""The steps of a sample of one beat, worked out beside its sum. Only its grade has to wait."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_golden.rules.judge import FAR_GRADE
from mark1_hdl.fast.pipelines.flow import Flow
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.step import shifted_step
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, like, word
from mark1_hdl.rules.hinge.sample_size import sample_size, size_signal
from mark1_hdl.rules.hinge.settings import hinge_of
from mark1_hdl.rules.hinge.steps import hinge_bias_step

LEAST_VERDICT_STAGES = 2
"""One to measure the sample, and one to add up its halvings."""


@block
def early_hinge_steps(
    clock: Clock,
    machine: Machine,
    pipeline: Pipeline,
    flow: Flow,
    summed: Sequence[Signed],
    features: Sequence[Signed],
    rate_shift: Word,
    steps: Sequence[Signed],
) -> Logic:
    judged, most, size = flow.judged, hinge_of(machine).most_shift(machine), size_signal()
    shift, grade = like(judged.shift, ""), like(judged.grade, "")
    ungraded, stages = [like(step, "") for step in steps], pipeline.step_latency
    return (
        sample_size(clock, machine, pipeline, flow, summed, size, stages_early=1),
        early_shift(clock, most, size, rate_shift, judged.level, judged.grade, shift, grade),
        [
            shifted_step(clock, machine, stages, feature, shift, step)
            for feature, step in zip(features, ungraded[:-1], strict=True)
        ],
        hinge_bias_step(clock, machine, 1, shift, ungraded[-1]),
        [graded_step(grade, before, step) for before, step in zip(ungraded, steps, strict=True)],
    )


@module
def early_shift(
    clock: Clock,
    most: int,
    size: Word,
    rate_shift: Word,
    level: Word,
    wanted_grade: Word,
    shift: Word,
    grade: Word,
) -> Logic:
    """How often a sample's steps are halved, in two parts that together stay within the limit.

    The level changes only with an update, and that drops every sample that is in flight.

    shift: the halvings that are known ahead, at the sample's verdict
    grade: those that its verdict adds, one step later
    total: the halvings that are known ahead, before they are limited
    room: halvings that are left for the grade
    """
    total, limited = word(len(shift) + 1), like(shift, "")
    room, next_room, next_grade = (like(grade, "") for _ in range(3))

    @always_comb
    def add() -> None:
        total.next = size + rate_shift + level

    @always_comb
    def limit() -> None:
        limited.next = wrapped(total if total < most else most)
        next_grade.next = wanted_grade if wanted_grade < room else room

    @always_comb
    def find_room() -> None:
        next_room.next = wrapped(FAR_GRADE if limited < most - FAR_GRADE else most - limited)

    registers = delay(clock, [limited, next_room, next_grade], [shift, room, grade], 1)
    return add, limit, find_room, registers


@module
def graded_step(grade: Word, ungraded: Signed, step: Signed) -> Logic:
    """Halves a step as often as the verdict says. It is combinational.

    grade: how often to halve it
    ungraded: the step for a wrong answer
    step: the step to take
    """

    @always_comb
    def divide() -> None:
        step.next = ungraded >> grade

    return divide
