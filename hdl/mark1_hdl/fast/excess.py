"""A sum in which the threshold is taken off at the start, so that no comparator follows it."""

from collections.abc import Sequence
from dataclasses import replace

from myhdl import always_comb, block

from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.adder_graph import AdderGraph, Term
from mark1_hdl.parts.adder_network import adder, adder_network
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, between, like, named_after
from mark1_hdl.parts.wiring import wire

Range = tuple[int, int]


def adds_pairs_first(pipeline: Pipeline, count: int) -> bool:
    """The way out of a DSP is long, and leaves its stage no time for a third operand."""
    return bool(pipeline.multiplier_cell) and count > 2


def bias_stages(pipeline: Pipeline, count: int) -> int:
    """Steps from fetching a beat to the accumulator's taking its bias."""
    if not pipeline.bias_first:
        return pipeline.tree_stages
    before = sum(cut <= adds_pairs_first(pipeline, count) for cut in pipeline.tree_cuts)
    return max(0, pipeline.operand_stages + before - 1)


def terms_with_bias(count: int) -> int:
    """Of so many terms, those that share an adder with the bias. The last adder needs another."""
    return min(2, count - 1)


def two_trees(ranges: Sequence[Range], joined: int) -> AdderGraph:
    """The sum of each half of the sources. The first is itself a sum, of `joined` terms."""
    graph, half = AdderGraph(ranges), max(1, (len(ranges) - 1) // 2)
    graph.sources[0] = replace(graph.sources[0], depth=joined - 1)
    for sources in graph.sources[:half], graph.sources[half:]:
        graph.outputs.append(graph.total(map(Term, sources)))
    return graph


@block
def summation_with_excess(
    clock: Clock,
    pipeline: Pipeline,
    terms: Sequence[Signed],
    limits: Range,
    bias: Signed,
    total: Signed,
    excess: Signed,
) -> Logic:
    """`total` is the bias plus the terms, and `excess` is that less the pipeline's threshold.

    The bias, less the threshold, is a third operand of one early adder. The last adder is
    built twice, and the one for the total takes the threshold back as its carry.
    """
    pairing, cuts, threshold = [], pipeline.tree_cuts, pipeline.threshold
    if adds_pairs_first(pipeline, len(terms)):
        limits, cuts = (2 * limits[0], 2 * limits[1]), tuple(cut - 1 for cut in cuts)
        pairs = [terms[i : i + 2] for i in range(0, len(terms), 2)]
        terms = [between(*limits, "the sum of two products") for _ in pairs]
        pairing = [
            adder(pair[0], pair[1], both) if pair[1:] else wire(pair[0], both)
            for pair, both in zip(pairs, terms, strict=True)
        ]
    bias_limits = bias.min - threshold, bias.max - 1 - threshold
    joined = terms_with_bias(len(terms))
    first_limits = joined * limits[0] + bias_limits[0], joined * limits[1] + bias_limits[1]
    graph = two_trees([first_limits, *[limits] * (len(terms) - joined)], joined)
    held = [named_after(term, "_d1", like(term)) for term in terms]
    lowered = between(*bias_limits, "the bias less the threshold")
    start = named_after(lowered, "_d1", like(lowered))
    first = between(*first_limits, "the first products plus that")
    left, right = (between(t.node.low, t.node.high, "half of the tree") for t in graph.outputs)
    whole, whole_excess = like(total, ""), like(excess, "")
    doubled = named_after(whole, "_x2", between(2 * whole.min, 2 * whole.max - 1))

    @always_comb
    def lower() -> None:
        lowered.next = wrapped(bias - threshold)

    @always_comb
    def add_first() -> None:
        """As one expression, this takes a row of full adders and only one carry chain."""
        first.next = wrapped(start + held[0] + held[1] if joined > 1 else start + held[0])

    @always_comb
    def add_halves() -> None:
        """A one below both operands makes the carry."""
        doubled.next = wrapped(((left << 1) | threshold) + ((right << 1) | threshold))

    @always_comb
    def halve() -> None:
        whole.next = doubled >> 1

    return (
        pairing,
        lower,
        delay(clock, lowered, start, int(pipeline.operand_stages or 0 in cuts)),
        delay(clock, terms, held, int(0 in cuts)),
        add_first,
        adder_network(clock, graph, [first, *held[joined:]], [left, right], [c for c in cuts if c]),
        adder(left, right, whole_excess),
        add_halves,
        halve,
        delay(clock, [whole, whole_excess], [total, excess], pipeline.total_stages),
        probes(held=held, lowered=lowered, start=start, first=first, halves=[left, right]),
        probes(terms=terms, whole=whole, whole_excess=whole_excess, excess=excess),
    )
