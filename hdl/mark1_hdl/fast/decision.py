"""The update decision: from every unit's sum and the label, which units move and which way."""

from collections.abc import Callable, Sequence
from typing import Any

from myhdl import always_comb

from mark1_golden import Machine
from mark1_hdl.fast.comparator import comparator
from mark1_hdl.fast.pipelines.flow import Deciding, Decision
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Clock, Logic, Signed, bit

DecisionLogic = Callable[[Clock, Machine, Sequence[Signed], Any, Sequence[Decision]], Logic]
"""A block that drives each unit's decision and `deciding.wrong`, `Needs.compare_stages` after the
sums. It gets its rule's kind of `Deciding`, and drives `deciding.shift` if it sets the rate."""


@module
def classic_decision(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    deciding: Deciding,
    decisions: Sequence[Decision],
) -> Logic:
    """The decision logic of Rosenblatt's rule: each unit learns its own class against all the
    others, with a comparator of its own.

    totals: a unit's sum
    """
    own_classes = tuple(range(machine.classes)[-machine.units :])
    learns, should_fire = machine.rule.LEARNS_FROM_STREAM, [bit() for _ in totals]
    too_low, too_high = [d.up for d in decisions], [d.down for d in decisions]
    wrong = [decision.wrong for decision in decisions]

    @always_comb
    def read_label() -> None:
        for i in range(len(should_fire)):
            should_fire[i].next = deciding.label == own_classes[i]

    @always_comb
    def find_errors() -> None:
        for i in range(len(wrong)):
            wrong[i].next = learns and deciding.learn and (too_low[i] or too_high[i])

    @always_comb
    def report() -> None:
        deciding.wrong.next = any(wrong)

    return (
        read_label,
        [
            comparator(machine, total, wanted, decision.fires, decision.up, decision.down)
            for total, wanted, decision in zip(totals, should_fire, decisions, strict=True)
        ],
        find_errors,
        report,
    )
