"""The judge sees every unit's sum and the label, and says which units move and which way."""

from collections.abc import Callable, Sequence

from myhdl import always_comb

from mark1_golden import Machine
from mark1_hdl.fast.comparator import comparator
from mark1_hdl.fast.pipelines.flow import Judged, Verdict
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Clock, Logic, Signed, bit

Judge = Callable[[Clock, Machine, Sequence[Signed], Judged, Sequence[Verdict]], Logic]
"""A block that drives each unit's verdict and `judged.wrong`, `Pipeline.judge_stages` after the
sums. If its rule sets the rate, it drives `judged.shift`, `level` and `grade` too."""


@module
def threshold_judge(
    clock: Clock,
    machine: Machine,
    totals: Sequence[Signed],
    judged: Judged,
    verdicts: Sequence[Verdict],
) -> Logic:
    """The judge of Rosenblatt's rule: each unit learns its own class against all the others, with
    a comparator of its own.

    totals: a unit's sum
    """
    own_classes = tuple(range(machine.classes)[-machine.units :])
    learns, should_fire = machine.rule.LEARNS_FROM_STREAM, [bit() for _ in totals]
    too_low, too_high = [v.up for v in verdicts], [v.down for v in verdicts]
    wrong = [verdict.wrong for verdict in verdicts]

    @always_comb
    def read_label() -> None:
        for i in range(len(should_fire)):
            should_fire[i].next = judged.label == own_classes[i]

    @always_comb
    def find_errors() -> None:
        for i in range(len(wrong)):
            wrong[i].next = learns and judged.learn and (too_low[i] or too_high[i])

    @always_comb
    def report() -> None:
        judged.wrong.next = any(wrong)

    return (
        read_label,
        [
            comparator(machine, total, wanted, verdict.fires, verdict.up, verdict.down)
            for total, wanted, verdict in zip(totals, should_fire, verdicts, strict=True)
        ],
        find_errors,
        report,
    )
