"""The hinge rule's decision logic. It sees only sums and a label, so it serves any datapath."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.comparator import at_least, firing_threshold
from mark1_hdl.fast.pipelines.flow import Decision
from mark1_hdl.fast.rival import rival_finder, rival_stages
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Clock, Logic, Signed, Word, bit, fixed, like, signed
from mark1_hdl.parts.wiring import tie_low
from mark1_hdl.rules.hinge.gap import Gap, gap_comparator
from mark1_hdl.rules.hinge.rival_draw import rival_draw
from mark1_hdl.rules.hinge.settings import HingeDeciding, hinge_of, is_pipelined
from mark1_hdl.rules.hinge.update_control import update_control


def compare_stages(machine: Machine) -> int:
    return rival_stages(machine.units) if machine.units > 1 and is_pipelined(machine) else 0


@module
def hinge_decision(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    deciding: HingeDeciding,
    decisions: Sequence[Decision],
) -> Logic:
    """The decision logic of the hinge rule: a sample updates unless its label's sum leads every
    other by more than the margin. The decision logic also sets the rate of that update.

    totals: a unit's sum
    """
    gap, wrong = Gap(), [decision.wrong for decision in decisions]
    ups, downs = [d.up for d in decisions], [d.down for d in decisions]

    @always_comb
    def report() -> None:
        for i in range(len(wrong)):
            wrong[i].next = deciding.wrong and (ups[i] or downs[i])

    return (
        (_several_units if totals[1:] else _one_unit)(
            clock, machine, totals, deciding, decisions, gap
        ),
        update_control(clock, machine, deciding, gap),
        report,
    )


@block
def _one_unit(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    deciding: HingeDeciding,
    decisions: Sequence[Decision],
    gap: Gap,
) -> Logic:
    [total], [decision] = totals, decisions

    @always_comb
    def direct() -> None:
        """The one unit moves up for class 1, and down for class 0."""
        decision.up.next = deciding.label == 1
        decision.down.next = deciding.label == 0

    return (
        direct,
        at_least(total, firing_threshold(machine), decision.fires),
        gap_comparator(hinge_of(machine).margin_on(machine), total, decision.down, gap),
    )


@block
def _several_units(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    deciding: HingeDeciding,
    decisions: Sequence[Decision],
    gap: Gap,
) -> Logic:
    pipelined = is_pipelined(machine)
    lead = signed(len(totals[0]) + 1, "the label's sum minus the largest other")
    runner_up = like(deciding.label, "the unit with that sum")
    rival = like(deciding.label, "the unit that moves down")
    label = deciding.early_label if pipelined else deciding.label
    ups, downs = [d.up for d in decisions], [d.down for d in decisions]

    @always_comb
    def direct() -> None:
        """The label's unit moves up, and its rival's down."""
        for i in range(len(ups)):
            ups[i].next = deciding.label == i
            downs[i].next = rival == i

    return (
        rival_finder(clock, totals, label, pipelined, lead, runner_up),
        rival_draw(clock, machine, totals, label, pipelined, rival),
        _untaught_label(clock, machine, totals, label, deciding.untaught)
        if machine.rule.spare_classes
        else [],
        gap_comparator(hinge_of(machine).margin_on(machine), lead, fixed(bit()), gap),
        direct,
        tie_low([decision.fires for decision in decisions]),
    )


@block
def _untaught_label(
    clock: Clock, machine: Machine, totals: Sequence[Signed], label: Word, untaught: Bit
) -> Logic:
    first, lowest = machine.units - machine.rule.spare_classes, machine.sum_format.lowest
    spare = list(totals[first:])
    first_lessons = [bit("this spare class is the label, and has not been taught") for _ in spare]
    first_lesson = bit("that holds for one of them")

    @always_comb
    def find_untaught() -> None:
        for i in range(len(spare)):
            first_lessons[i].next = label == first + i and spare[i] == lowest

    @always_comb
    def join_classes() -> None:
        first_lesson.next = any(first_lessons)

    stages = compare_stages(machine)
    return find_untaught, join_classes, delay(clock, first_lesson, untaught, stages)
