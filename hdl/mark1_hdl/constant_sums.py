"""Plans a frozen core's weighted sums as shifts and adders, sharing every adder that it can."""

from functools import lru_cache

from mark1_golden import Machine
from mark1_hdl.parts.adder_graph import AdderGraph, Term, multiple


@lru_cache(maxsize=4)
def constant_sums(machine: Machine) -> AdderGraph:
    """One output for each unit: its weighted sum without the bias."""
    x = machine.input_format
    graph = AdderGraph([(x.lowest, x.highest)] * machine.inputs)
    nothing = [Term(graph.sources[0]), Term(graph.sources[0], sign=-1)]
    for *weights, _ in machine.initial_weights:
        terms = [t for s, w in zip(graph.sources, weights, strict=True) for t in multiple(s, w)]
        graph.outputs.append(graph.total(terms or nothing))
    return graph
