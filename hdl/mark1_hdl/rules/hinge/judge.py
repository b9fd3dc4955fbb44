"""The hinge rule's judge. It sees only sums and a label, so it serves any datapath."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.comparator import at_least, firing_threshold
from mark1_hdl.fast.pipelines.flow import Judged, Verdict
from mark1_hdl.fast.rival import rival_finder, rival_stages
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Clock, Logic, Signed, bit, fixed, like, signals_in, signed
from mark1_hdl.parts.wiring import tie_low, wire
from mark1_hdl.rules.hinge.balancer import balancer
from mark1_hdl.rules.hinge.gap import Gap, gap_comparator
from mark1_hdl.rules.hinge.rate_control import Pace, rate_control
from mark1_hdl.rules.hinge.settings import hinge_of, is_pipelined


def judge_stages(machine: Machine) -> int:
    return rival_stages(machine.units) if machine.units > 1 and is_pipelined(machine) else 0


@module
def hinge_judge(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    judged: Judged,
    verdicts: Sequence[Verdict],
) -> Logic:
    """The judge of the hinge rule: a sample updates unless its label's sum leads every other by
    more than the margin. The judge also sets the rate of that update.

    totals: a unit's sum
    """
    rule, gap, due = hinge_of(machine), Gap(), bit("the sample learns, and violates the margin")
    pace, wrong = Pace(rule.registers), [verdict.wrong for verdict in verdicts]
    ups, downs = [v.up for v in verdicts], [v.down for v in verdicts]
    shown = judged.registers.values
    allowed = bit("1: the sample may update") if rule.balance else fixed(bit(), True)

    @always_comb
    def check_margin() -> None:
        due.next = judged.learn and gap.violates

    @always_comb
    def decide() -> None:
        judged.wrong.next = due and allowed

    @always_comb
    def report() -> None:
        for i in range(len(wrong)):
            wrong[i].next = judged.wrong and (ups[i] or downs[i])

    return (
        (_several_units if totals[1:] else _one_unit)(
            clock, machine, totals, judged, verdicts, gap
        ),
        check_margin,
        balancer(clock, rule.shares(machine), judged, due, pace.credit, allowed)
        if rule.balance
        else [],
        decide,
        report,
        rate_control(clock, rule.most_shift(machine), judged, gap, pace),
        wire(list(signals_in(pace))[: len(shown)], shown),
        probes(gap=gap, pace=pace),
    )


@block
def _one_unit(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    judged: Judged,
    verdicts: Sequence[Verdict],
    gap: Gap,
) -> Logic:
    [total], [verdict] = totals, verdicts

    @always_comb
    def direct() -> None:
        """The one unit moves up for class 1, and down for class 0."""
        verdict.up.next = judged.label == 1
        verdict.down.next = judged.label == 0

    return (
        direct,
        at_least(total, firing_threshold(machine), verdict.fires),
        gap_comparator(hinge_of(machine).margin_on(machine), total, verdict.down, gap),
    )


@block
def _several_units(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    judged: Judged,
    verdicts: Sequence[Verdict],
    gap: Gap,
) -> Logic:
    pipelined = is_pipelined(machine)
    lead = signed(len(totals[0]) + 1, "the label's sum minus the rival's")
    rival = like(judged.label, "the unit with the largest sum but for the label's")
    label = judged.early_label if pipelined else judged.label
    ups, downs = [v.up for v in verdicts], [v.down for v in verdicts]

    @always_comb
    def direct() -> None:
        """The label's unit moves up, and its rival's down."""
        for i in range(len(ups)):
            ups[i].next = judged.label == i
            downs[i].next = rival == i

    return (
        rival_finder(clock, totals, label, pipelined, lead, rival),
        gap_comparator(hinge_of(machine).margin_on(machine), lead, fixed(bit()), gap),
        direct,
        tie_low([verdict.fires for verdict in verdicts]),
    )
