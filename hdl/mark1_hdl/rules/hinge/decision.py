"""The hinge rule's decision logic. It sees only sums and a label, so it serves any datapath."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.comparator import at_least, firing_threshold
from mark1_hdl.fast.pipelines.flow import Deciding, Decision
from mark1_hdl.fast.rival import rival_finder, rival_stages
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Clock, Logic, Signed, bit, fixed, like, signals_in, signed
from mark1_hdl.parts.wiring import tie_low, wire
from mark1_hdl.rules.hinge.balancer import balancer
from mark1_hdl.rules.hinge.gap import Gap, gap_comparator
from mark1_hdl.rules.hinge.rate_control import RateState, rate_control
from mark1_hdl.rules.hinge.settings import HingeDeciding, hinge_of, is_pipelined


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
    rule, gap, due = hinge_of(machine), Gap(), bit("the sample learns, and violates the margin")
    rate_state, wrong = RateState(rule.registers), [decision.wrong for decision in decisions]
    ups, downs = [v.up for v in decisions], [v.down for v in decisions]
    shown = deciding.registers.values
    allowed = bit("1: the sample may update") if rule.balance else fixed(bit(), True)

    @always_comb
    def check_margin() -> None:
        due.next = deciding.learn and gap.violates

    @always_comb
    def decide() -> None:
        deciding.wrong.next = due and allowed

    @always_comb
    def report() -> None:
        for i in range(len(wrong)):
            wrong[i].next = deciding.wrong and (ups[i] or downs[i])

    return (
        (_several_units if totals[1:] else _one_unit)(
            clock, machine, totals, deciding, decisions, gap
        ),
        check_margin,
        balancer(clock, rule.shares(machine), deciding, due, rate_state.credit, allowed)
        if rule.balance
        else [],
        decide,
        report,
        rate_control(clock, rule.most_shift(machine), deciding, gap, rate_state),
        wire(list(signals_in(rate_state))[: len(shown)], shown),
        probes(gap=gap, rate_state=rate_state),
    )


@block
def _one_unit(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    deciding: Deciding,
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
    deciding: Deciding,
    decisions: Sequence[Decision],
    gap: Gap,
) -> Logic:
    pipelined = is_pipelined(machine)
    lead = signed(len(totals[0]) + 1, "the label's sum minus the rival's")
    rival = like(deciding.label, "the unit with the largest sum but for the label's")
    label = deciding.early_label if pipelined else deciding.label
    ups, downs = [v.up for v in decisions], [v.down for v in decisions]

    @always_comb
    def direct() -> None:
        """The label's unit moves up, and its rival's down."""
        for i in range(len(ups)):
            ups[i].next = deciding.label == i
            downs[i].next = rival == i

    return (
        rival_finder(clock, totals, label, pipelined, lead, rival),
        gap_comparator(hinge_of(machine).margin_on(machine), lead, fixed(bit()), gap),
        direct,
        tie_low([decision.fires for decision in decisions]),
    )
