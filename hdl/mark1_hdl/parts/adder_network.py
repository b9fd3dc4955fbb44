"""Builds the adders that an `AdderGraph` plans, with pipeline registers between chosen levels."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from myhdl import always_comb, block

from mark1_hdl.parts.adder_graph import AdderGraph, Node
from mark1_hdl.parts.delay import register
from mark1_hdl.parts.signals import Clock, Logic, Sig, between, like, signed
from mark1_hdl.parts.wiring import field, wire


@block
def adder(a: Sig, b: Sig, total: Sig, subtract: bool = False) -> Logic:
    """Works one bit too wide and drops the lowest.

    That keeps yosys from merging a chain of adders into a carry-save tree, which takes two thirds
    more LUTs than their carry chains.
    """
    end = len(total) + 1
    doubled = signed(end)

    @always_comb
    def add() -> None:
        doubled.next = (a << 1) + (b << 1)

    @always_comb
    def take() -> None:
        doubled.next = (a << 1) - (b << 1)

    return take if subtract else add, field(doubled, 1, end, total, signed=True)


@block
def shifter(value: Sig, by: int, shifted: Sig) -> Logic:
    @always_comb
    def shift() -> None:
        shifted.next = value << by

    return shift if by else wire(value, shifted)


@block
def adder_network(
    clock: Clock,
    graph: AdderGraph,
    sources: Sequence[Sig],
    outputs: Sequence[Sig],
    cuts: Collection[int],
) -> Logic:
    """Registers follow each level named in `cuts`; the sources are level 0.

    Each output is its term's node, with neither the term's shift nor its sign applied.
    """

    def stage(depth: int) -> int:
        return sum(cut < depth for cut in cuts)

    # A node's value in its own stage, then in each later stage that needs it.
    sums = [[between(node.low, node.high)] for node in graph.adders]
    terms = [[source] for source in sources]
    copies = dict(zip(graph.sources + graph.adders, terms + sums, strict=True))

    def value(node: Node, in_stage: int) -> Sig:
        chain, wait = copies[node], in_stage - stage(node.depth)
        chain += [like(chain[0]) for _ in range(wait + 1 - len(chain))]
        return chain[wait]

    logic, shifted = [], []
    for node in graph.adders:
        operands = [value(term.node, stage(node.depth)) for term in node.operands]
        for i, (operand, by, _) in enumerate(node.operands):
            if by:
                shifted.append(between(operand.low << by, operand.high << by))
                logic.append(shifter(operands[i], by, shifted[-1]))
                operands[i] = shifted[-1]
        logic.append(adder(*operands, copies[node][0], subtract=node.operands[1].sign < 0))
    for term, output in zip(graph.outputs, outputs, strict=True):
        logic.append(wire(value(term.node, len(cuts)), output))
    for chain in copies.values():
        logic += [register(clock.clk, clock.advance, d, q) for d, q in pairwise(chain)]
    return logic
