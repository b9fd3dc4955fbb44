"""Plans a frozen core's weighted sums as shifts and adders, sharing every adder that it can.

Each weight is a few signed powers of two, so each sum is a list of shifted inputs. A pair of them
that turns up more than once, at any shift and in any unit, is added once and used in every place.
Ties between pairs are broken at random, and the smallest of several attempts is kept.
"""

import random
from collections import Counter
from functools import lru_cache

from mark1_golden import Machine
from mark1_hdl.parts.adder_graph import AdderGraph, Node, Term, multiple

GROUP = 16
"""Pairs are sought among this many inputs at a time, which keeps planning linear."""
EFFORT = 1024
"""Attempts times weights."""

Pair = tuple[int, int, int, int]
"""Two nodes by number, how far the second is shifted past the first, and their relative sign."""


@lru_cache(maxsize=4)
def constant_sums(machine: Machine) -> AdderGraph:
    """One output for each unit: its weighted sum without the bias."""
    attempts = min(64, max(1, EFFORT // (machine.inputs * machine.units)))
    return min((_plan(machine, random.Random(n)) for n in range(attempts)), key=AdderGraph.cost)


def _plan(machine: Machine, chance: random.Random) -> AdderGraph:
    x, rows = machine.input_format, machine.initial_weights
    graph = AdderGraph([(x.lowest, x.highest)] * machine.inputs)
    # Inputs whose weights differ only by a shift and a sign share the most.
    order = sorted(range(machine.inputs), key=lambda i: [_odd_part(row[i]) for row in rows])
    sums: list[list[Term]] = [[] for _ in rows]
    for start in range(0, len(order), GROUP):
        group = order[start : start + GROUP]
        terms = [[t for i in group for t in multiple(graph.sources[i], row[i])] for row in rows]
        for whole, part in zip(sums, _Sharing(graph, terms).finish(chance), strict=True):
            whole += part
    nothing = [Term(graph.sources[0]), Term(graph.sources[0], sign=-1)]
    graph.outputs = [graph.total(terms or nothing) for terms in sums]
    return graph


def _odd_part(weight: int) -> int:
    return abs(weight) // (weight & -weight) if weight else 0


class _Sharing:
    """Sums, each a sign by (node, shift), and how often each pair occurs in them."""

    def __init__(self, graph: AdderGraph, sums: list[list[Term]]) -> None:
        self._graph = graph
        self._nodes: list[Node] = list(dict.fromkeys(t.node for terms in sums for t in terms))
        self._sums: list[dict[tuple[int, int], int]] = [{} for _ in sums]
        self._counts: Counter[Pair] = Counter()
        for signs, terms in zip(self._sums, sums, strict=True):
            for node, shift, sign in terms:
                self._count(signs, (self._nodes.index(node), shift), sign, +1)
                signs[self._nodes.index(node), shift] = sign

    def finish(self, chance: random.Random) -> list[list[Term]]:
        while (most := max(self._counts.values(), default=0)) > 1:
            commonest = [pair for pair, count in self._counts.items() if count == most]
            self._share(min(commonest, key=lambda pair: self._depth(pair) + 2 * chance.random()))
        return [
            [Term(self._nodes[node], shift, sign) for (node, shift), sign in signs.items()]
            for signs in self._sums
        ]

    def _depth(self, pair: Pair) -> int:
        return max(self._nodes[pair[0]].depth, self._nodes[pair[1]].depth)

    def _share(self, pair: Pair) -> None:
        a, b, apart, relative = pair
        shared = self._graph.add(Term(self._nodes[a]), Term(self._nodes[b], apart, relative))
        self._nodes.append(shared.node)
        for signs in self._sums:
            for node, shift in list(signs):
                first, second = (node, shift), (b, shift + apart)
                if node == a and first in signs and signs.get(second) == signs[first] * relative:
                    sign = signs[first] * shared.sign
                    for gone in first, second:
                        self._count(signs, gone, signs.pop(gone), -1)
                    self._count(signs, (len(self._nodes) - 1, shift), sign, +1)
                    signs[len(self._nodes) - 1, shift] = sign

    def _count(
        self, signs: dict[tuple[int, int], int], term: tuple[int, int], sign: int, change: int
    ) -> None:
        """Count, or uncount, the pairs that a term forms with the rest of its sum."""
        for other, other_sign in signs.items():
            low, high = (term, other) if term[::-1] < other[::-1] else (other, term)
            self._counts[low[0], high[0], high[1] - low[1], sign * other_sign] += change
