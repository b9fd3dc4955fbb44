"""Plans of adders that form sums of shifted values. No signals here, only arithmetic."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Range = tuple[int, int]
"""The lowest and the highest value."""


@dataclass(frozen=True, eq=False)
class Node:
    """A source, or an adder. Its value is the sum of `coefficients[i] * source[i]`."""

    coefficients: dict[int, int]
    low: int
    high: int
    depth: int = 0
    operands: tuple["Term", ...] = ()


class Term(NamedTuple):
    """A node's value times `sign * 2**shift`."""

    node: Node
    shift: int = 0
    sign: int = 1


class AdderGraph:
    """Adders over sources with the given (low, high) ranges, in an order they can be built in.

    The low bits of a - (b << n) are those of a and need no logic, but (a << n) - b has to negate
    them. So the second is built as -(b - (a << n)), unless `keep_signs` forbids it.
    """

    def __init__(self, ranges: Sequence[Range], keep_signs: bool = False) -> None:
        self._keep_signs = keep_signs
        self.sources = [Node({i: 1}, low, high) for i, (low, high) in enumerate(ranges)]
        self.adders: list[Node] = []
        self.outputs: list[Term] = []

    @property
    def depth(self) -> int:
        return max((term.node.depth for term in self.outputs), default=0)

    def cost(self) -> int:
        """About how many LUTs the adders take: their carry chains, and the way in and out."""
        widths = (max(node.high, ~node.low).bit_length() + 1 for node in self.adders)
        shifts = (node.operands[1].shift for node in self.adders)
        return sum(widths) - sum(shifts) + 3 * len(self.adders)

    def add(self, *terms: Term) -> Term:
        """One adder or subtractor. A shift or sign that both terms have stays outside it.

        It can take a third term if none is shifted or negated.
        """
        ordered = sorted(terms, key=lambda t: (0 if self._keep_signs else t.shift, -t.sign))
        shift, sign = min(term.shift for term in terms), ordered[0].sign
        operands = tuple(Term(t.node, t.shift - shift, t.sign * sign) for t in ordered)
        coefficients: Counter[int] = Counter()
        for term in operands:
            for source, factor in term.node.coefficients.items():
                coefficients[source] += term.sign * factor << term.shift
        ends = [
            (self.sources[i].low * c, self.sources[i].high * c) for i, c in coefficients.items()
        ]
        depth = 1 + max(term.node.depth for term in terms)
        node = Node(coefficients, sum(map(min, ends)), sum(map(max, ends)), depth, operands)
        self.adders.append(node)
        return Term(node, shift, sign)

    def total(self, terms: Iterable[Term]) -> Term:
        """The shallowest tree over `terms`. Values of like size meet first, in narrow adders."""

        def entry(order: int, term: Term) -> tuple[int, int, int, Term]:
            return term.node.depth, (term.node.high - term.node.low) << term.shift, order, term

        heap = [entry(order, term) for order, term in enumerate(terms)]
        heapq.heapify(heap)
        while len(heap) > 1:
            (*_, order, a), (*_, b) = heapq.heappop(heap), heapq.heappop(heap)
            heapq.heappush(heap, entry(order, self.add(a, b)))
        return heap[0][-1]


def tree(count: int, low: int, high: int) -> AdderGraph:
    """The sum of `count` values of one range."""
    graph = AdderGraph([(low, high)] * count)
    graph.outputs.append(graph.total(map(Term, graph.sources)))
    return graph


def multiple(node: Node, factor: int) -> list[Term]:
    """The fewest shifted copies of `node` that add up to `factor` times it (its CSD form)."""
    terms, shift = [], 0
    while factor:
        if factor % 2:
            sign = 2 - factor % 4
            terms.append(Term(node, shift, sign))
            factor -= sign
        factor //= 2
        shift += 1
    return terms


def times_constant(low: int, high: int, factor: int) -> AdderGraph:
    """Multiplies one source, from `low` to `high`, by `factor`."""
    graph = AdderGraph([(low, high)], keep_signs=True)
    graph.outputs.append(graph.total(multiple(graph.sources[0], factor)))
    return graph
