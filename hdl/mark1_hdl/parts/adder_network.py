"""Builds the adders that an `AdderGraph` plans, with pipeline registers between chosen levels."""

from collections.abc import Collection, Sequence

from myhdl import always_comb, block

from mark1_hdl.parts.adder_graph import AdderGraph, Node
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Sig, Signed, between, like, named_after, signed
from mark1_hdl.parts.wiring import wire


@block
def adder(
    a: Sig, b: Sig, total: Signed, subtract: bool = False, shifts: Sequence[int] = (0, 0)
) -> Logic:
    """`total` is a plus or minus b, each shifted left, and is known to hold that."""
    doubled = named_after(total, "_x2", signed(len(total) + 1))

    @always_comb
    def add() -> None:
        """Each adder works on twice its operands, and the lowest bit is then dropped. That keeps
        yosys from merging a chain of adders into a carry-save tree, which needs far more LUTs."""
        if subtract:
            doubled.next = wrapped((a << shifts[0] + 1) - (b << shifts[1] + 1))
        else:
            doubled.next = wrapped((a << shifts[0] + 1) + (b << shifts[1] + 1))

    @always_comb
    def halve() -> None:
        total.next = doubled >> 1

    return add, halve


@block
def adder_of_three(a: Sig, b: Sig, c: Sig, total: Signed) -> Logic:
    @always_comb
    def add() -> None:
        """As one expression, this takes a row of full adders and only one carry chain."""
        total.next = wrapped(a + b + c)

    return add


@block
def shifter(value: Sig, by: int, shifted: Sig) -> Logic:
    """`shifted` is known to hold the result."""

    @always_comb
    def shift() -> None:
        shifted.next = wrapped(value << by)

    return shift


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

    sums = [between(node.low, node.high) for node in graph.adders]
    # A node's value in its own stage, and then in each later stage that needs it.
    chains = {n: [s] for n, s in zip(graph.sources + graph.adders, [*sources, *sums], strict=True)}

    def value(node: Node, in_stage: int) -> Sig:
        chain, wait = chains[node], in_stage - stage(node.depth)
        chain += [
            named_after(chain[0], f"_d{n}", like(chain[0])) for n in range(len(chain), wait + 1)
        ]
        return chain[wait]

    logic = []
    for node, total in zip(graph.adders, sums, strict=True):
        a, b, *c = (value(term.node, stage(node.depth)) for term in node.operands)
        shifts, subtracts = [term.shift for term in node.operands], node.operands[1].sign < 0
        logic.append(
            adder_of_three(a, b, c[0], total) if c else adder(a, b, total, subtracts, shifts)
        )
    results = [value(term.node, len(cuts)) for term in graph.outputs]
    earlier = [signal for chain in chains.values() for signal in chain[:-1]]
    later = [signal for chain in chains.values() for signal in chain[1:]]
    return (
        logic,
        delay(clock, earlier, later, 1) if later else [],
        wire(results, outputs),
        probes(nodes=list(chains.values()), graph=graph, cuts=list(cuts)),
    )
