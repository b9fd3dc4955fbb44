"""A quicker way to sum a sample of one beat, for a core with one unit that updates at once.

Each register stage in such a core adds a clock to every update. Two tricks spare it one stage:
the bias needs no adder after the tree, and `total > 0` needs no test for zero after that. With
16 inputs, and a quarter of the samples updating, they train 12% faster.
"""

from collections.abc import Sequence
from typing import Self

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.pipeline import Needs
from mark1_hdl.fast.pipelines.placement import ADDER, COMPARATOR, GATE, SumPath
from mark1_hdl.fast.pipelines.replay import OneBeatReplay
from mark1_hdl.parts.adder_graph import AdderGraph, Range, Term
from mark1_hdl.parts.adder_network import adder, adder_network
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Logic, Signed, between, like, named_after, signed

SIDE_PATH = 0.5
"""Nanoseconds that logic on only one branch adds to a stage, since the placer keeps it close."""


def two_halves(count: int, products: Range, bias: Range) -> AdderGraph:
    """A tree without its last adder. The bias, its last source, is a third operand of one adder.

    Where there is room, that adder is on the second level. The bias, which an update has only just
    written, then has the time of the first level to get there: 180 MHz and not 146, with --target.
    """
    graph = AdderGraph([*[products] * count, bias])
    *terms, start = map(Term, graph.sources)
    if count > 4:
        terms[:4] = graph.add(*terms[:2]), graph.add(*terms[2:4])
    joined = min(2, count - 1)
    graph.total([graph.add(*terms[:joined], start), *terms[joined:]])
    graph.outputs = list(graph.adders.pop().operands)
    return graph


@block
def summation_from_bias(
    context: Context, products: Sequence[Signed], limits: Range, bias: Signed, total: Signed
) -> Logic:
    """`total` is the bias plus the products. If the context has a sign, that is `total > 0`.

    For that, the tree adds up to total - 1, whose sign bit is the answer. A second copy of the last
    adder takes the 1 back as its carry.
    """
    clock, pipeline, one = context.clock, context.pipeline, len(context.signs)
    graph = two_halves(len(products), limits, (bias.min - one, bias.max - 1 - one))
    start = between(bias.min - one, bias.max - 1 - one, "what the tree starts from")
    left, right = (between(t.node.low, t.node.high, "half of the tree") for t in graph.outputs)
    whole, one_less = like(total, ""), signed(len(total) + 1, "the total, less 1")
    doubled = named_after(whole, "_x2", signed(len(whole) + 1))

    @always_comb
    def take_off() -> None:
        start.next = wrapped(bias - one)

    @always_comb
    def add_halves() -> None:
        """A 1 below both operands makes a carry."""
        doubled.next = wrapped(((left << 1) | one) + ((right << 1) | one))

    @always_comb
    def halve() -> None:
        whole.next = doubled >> 1

    @always_comb
    def read_sign() -> None:
        context.signs[0].next = one_less >= 0

    return (
        take_off,
        adder_network(clock, graph, [*products, start], [left, right], pipeline.adder_cuts),
        add_halves,
        halve,
        (adder(left, right, one_less), read_sign) if one else [],
        delay(clock, whole, total, pipeline.total_stages),
        probes(start=start, offset=-one, halves=[left, right], whole=whole),
    )


class EarlyBiasPath(SumPath):
    """It has one adder less, and where the sum's sign decides, next to no comparator."""

    def __init__(self, machine: Machine, by_sign: bool) -> None:
        super().__init__(machine)
        self.total_cut -= 1
        self._comparator = SIDE_PATH if by_sign else COMPARATOR + GATE

    def _multiplier(self) -> float:
        return min(super()._multiplier(), self._family.stage)

    def _adders_and_comparator(self) -> list[float]:
        return [ADDER + SIDE_PATH, *[ADDER] * (self._levels - 1), self._comparator]


class EarlyBias(OneBeatReplay):
    own_summation = staticmethod(summation_from_bias)

    @classmethod
    def serves(cls, machine: Machine, needs: Needs) -> bool:
        has_one_tree = machine.units == 1 and machine.lane_count > 1
        return (
            has_one_tree
            and super().serves(machine, needs)
            and cls.for_weights(machine, needs).stages > 0
        )

    @classmethod
    def for_weights(cls, machine: Machine, needs: Needs) -> Self:
        return cls._along(EarlyBiasPath(machine, _decides_by_sign(machine, needs)), needs)

    @property
    def bias_stages(self) -> int:
        """The tree's own registers carry the bias from the products on."""
        return max(0, super().bias_stages - len(self.adder_cuts))

    def sign_signals(self) -> list[Signed]:
        tests_for_zero = self.machine.fire == "gt" and _decides_by_sign(self.machine, self.needs)
        if self.total_stages or not tests_for_zero:
            return []
        return [signed(2, "1 if the sum is above zero, and else 0")]


def _decides_by_sign(machine: Machine, needs: Needs) -> bool:
    return needs.moves_towards_label and machine.rule.margin is None
