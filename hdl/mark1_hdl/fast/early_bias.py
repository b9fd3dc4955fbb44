"""A quicker way to sum a sample of one beat, for a core with one unit that updates at once.

Each register stage in such a core adds a clock to every update. Two tricks spare it one stage:
the bias needs no adder after the tree, and `total > 0` needs no test for zero after that. With
16 inputs, and a quarter of the samples updating, they train 12% faster.
"""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_hdl.fast.context import Context
from mark1_hdl.parts.adder_graph import AdderGraph, Term
from mark1_hdl.parts.adder_network import adder, adder_network
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Logic, Signed, between, like, named_after, signed

Range = tuple[int, int]


def two_halves(count: int, products: Range, bias: Range) -> AdderGraph:
    """A tree without its last adder. The bias, its last source, is a third operand of its first."""
    graph = AdderGraph([*[products] * count, bias])
    *terms, start = map(Term, graph.sources)
    joined = min(2, count - 1)
    graph.total([graph.add(*terms[:joined], start), *terms[joined:]])
    graph.outputs = list(graph.adders.pop().operands)
    return graph


@block
def summation_from_bias(
    context: Context,
    products: Sequence[Signed],
    limits: Range,
    bias: Signed,
    total: Signed,
    positive: Signed,
) -> Logic:
    """`total` is the bias plus the products. Unless it is fixed, `positive` is `total > 0`.

    For that, the tree adds up to total - 1, whose sign bit is the answer. A second copy of the last
    adder takes the 1 back as its carry.
    """
    clock, pipeline, one = context.clock, context.pipeline, int(not positive.is_fixed)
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
    def finish() -> None:
        whole.next = doubled >> 1
        positive.next = one_less >= 0

    return (
        take_off,
        adder_network(clock, graph, [*products, start], [left, right], pipeline.adder_cuts),
        add_halves,
        adder(left, right, one_less),
        finish,
        delay(clock, whole, total, pipeline.total_stages),
        probes(start=start, halves=[left, right], whole=whole, one_less=one_less),
    )
