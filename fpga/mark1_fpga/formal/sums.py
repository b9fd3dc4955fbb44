"""The accumulators as operations, each of which must give its exact result.

The ranges are worked out here from the formats, apart from those that sized the signals.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mark1_fpga.formal.taps import Block, Tap
from mark1_golden import Machine
from mark1_hdl import pipeline_of
from mark1_hdl.fast.frozen.constant_sums import constant_sums
from mark1_hdl.parts.adder_graph import AdderGraph, Node, tree


class Value(NamedTuple):
    """A signal, and the range of what it stands for."""

    signal: Tap
    low: int
    high: int


class Operation(NamedTuple):
    """`result` is `offset` plus each operand times its factor, a clock later if `registered`."""

    result: Value
    operands: Sequence[tuple[Value, int]]
    registered: bool = False
    offset: int = 0

    @property
    def is_one_wire(self) -> bool:
        """The Verilog gives a mere copy no wire of its own, which leaves nothing to prove."""
        terms = [(value.signal.name, factor) for value, factor in self.operands]
        return terms == [(self.result.signal.name, 1)] and not (self.registered or self.offset)


class Product(NamedTuple):
    result: Value
    weight: Value
    feature: Value
    registered: bool = False


class Partial(NamedTuple):
    """A register of an adder network, and the multiple of each source that it holds."""

    signal: Tap
    stage: int
    factors: dict[int, int]


class Sum(NamedTuple):
    """One unit's. `running` is its total, bias and beat, where a sample has several beats."""

    operations: list[Operation]
    partials: list[Partial]
    products: Sequence[Product] = ()
    running: tuple[Value, Value, Value] | None = None


def sums_of(machine: Machine, core: Block) -> list[Sum]:
    if machine.tables:
        return table_sums(machine, core)
    if machine.minimal:
        return [_plain_sum(machine, accumulator) for accumulator in core.find("accumulator")]
    return (unit_sums if machine.learns else frozen_sums)(machine, core)


def _plain_sum(machine: Machine, accumulator: Block) -> Sum:
    """All the products at once. The last is the bias's, whose input is always 1."""
    x, w, products = machine.input_format, machine.weight_format, []
    ranges = [(x.lowest, x.highest)] * machine.inputs + [(1 << x.frac,) * 2]
    signals = (accumulator[role] for role in ("products", "weights", "inputs"))
    for product, weight, feature, ends in zip(*signals, ranges, strict=True):
        corners = [a * b for a in (w.lowest, w.highest) for b in ends]
        result = Value(product, min(corners), max(corners))
        products.append(Product(result, Value(weight, w.lowest, w.highest), Value(feature, *ends)))
    terms = [product.result for product in products]
    total = Value(accumulator["total"], sum(t.low for t in terms), sum(t.high for t in terms))
    return Sum([Operation(total, [(term, 1) for term in terms])], [], products)


def unit_sums(machine: Machine, core: Block) -> list[Sum]:
    return [
        _unit_sum(machine, core, *pair)
        for pair in zip(core.find("accumulator"), core["totals"], strict=True)
    ]


def _unit_sum(machine: Machine, core: Block, accumulator: Block, result: Tap) -> Sum:
    x, w, pipeline = machine.input_format, machine.storage.format, pipeline_of(machine)
    corners = [a * b for a in (w.lowest, w.highest) for b in (x.lowest, x.highest)]
    low, high = min(corners), max(corners)
    # A DSP holds the first of the tree's registers, and those of its own operands.
    in_cell, cells = bool(pipeline.multiplier_cell), accumulator.find("multiplier")
    weights = [cell["weight"] for cell in cells] or accumulator["operands"]
    features = [cell["feature"] for cell in cells] or core["operands"]
    products = [
        Product(
            Value(product, low, high),
            Value(weight, w.lowest, w.highest),
            Value(feature, x.lowest, x.highest),
            in_cell,
        )
        for product, weight, feature in zip(accumulator["products"], weights, features, strict=True)
    ]
    sources, waits = [product.result for product in products], pipeline.bias_stages
    stored = [Value(held, w.lowest, w.highest) for held in accumulator["late_bias"].history(waits)]
    bias = Value(accumulator["aligned_bias"], w.lowest << x.frac, w.highest << x.frac)
    total = Value(result, machine.inputs * low + bias.low, machine.inputs * high + bias.high)
    if accumulator.find("summation_from_bias"):
        found = _from_bias(machine, accumulator, sources, total, bias)
    else:
        graph, cuts = tree(len(sources), low, high), pipeline.adder_cuts
        network = _Network(accumulator["adder_network"], graph, sources, cuts)
        (beat,) = network.outputs([accumulator["beat_sum"]])
        of_a_beat = Sum(network.operations, network.partials)
        found = _totalled(machine, accumulator, of_a_beat, total, bias, beat)
    waiting = [
        Operation(later, [(earlier, 1)], registered=True) for earlier, later in pairwise(stored)
    ]
    operations = [*waiting, Operation(bias, [(stored[-1], 1 << x.frac)]), *found.operations]
    return Sum(
        operations, _after_products(found.partials, sources, in_cell), products, found.running
    )


def _from_bias(
    machine: Machine, accumulator: Block, products: list[Value], total: Value, bias: Value
) -> Sum:
    """The bias is the tree's last source. A 1 that is taken off it comes back at the end."""
    pipeline = pipeline_of(machine)
    offset, adders = accumulator["offset"], accumulator["adder_network"]
    start = Value(accumulator["start"], bias.low + offset, bias.high + offset)
    network = _Network(adders, adders["graph"], [*products, start], pipeline.adder_cuts)
    halves = [(half, 1) for half in network.outputs(accumulator["halves"])]
    whole = total._replace(signal=accumulator["whole"])
    operations = [
        Operation(start, [(bias, 1)], offset=offset),
        *network.operations,
        Operation(whole, halves, offset=-offset),
        Operation(total, [(whole, 1)], bool(pipeline.total_stages)),
    ]
    return Sum(operations, network.partials)


def _after_products(partials: list[Partial], products: list[Value], held: bool) -> list[Partial]:
    """If the products are `held` in registers, those come first, and the others a stage later."""
    own = [Partial(product.signal, 1, {lane: 1}) for lane, product in enumerate(products) if held]
    return own + [partial._replace(stage=partial.stage + held) for partial in partials]


def table_sums(machine: Machine, core: Block) -> list[Sum]:
    w, sums = machine.weight_format, []
    for accumulator, result in zip(core.find("table_accumulator"), core["totals"], strict=True):
        weights = [Value(weight, w.lowest, w.highest) for weight in accumulator["weights"]]
        graph, cuts = tree(len(weights), w.lowest, w.highest), pipeline_of(machine).tree_cuts
        network = _Network(accumulator["adder_network"], graph, weights, cuts)
        (beat,) = network.outputs([accumulator["beat_sum"]])
        total = Value(result, machine.features * w.lowest, machine.features * w.highest)
        of_a_beat, zero = (
            Sum(network.operations, network.partials),
            Value(accumulator["zero"], 0, 0),
        )
        sums.append(_totalled(machine, accumulator, of_a_beat, total, zero, beat))
    return sums


def _totalled(
    machine: Machine, accumulator: Block, of_a_beat: Sum, total: Value, start: Value, beat: Value
) -> Sum:
    if machine.beats > 1:
        return of_a_beat._replace(running=(total, start, beat))
    whole = total._replace(signal=accumulator["whole"])
    last_operations = [
        Operation(whole, [(value, 1) for value in (beat, start) if value.signal.constant is None]),
        Operation(total, [(whole, 1)], bool(pipeline_of(machine).total_stages)),
    ]
    return of_a_beat._replace(operations=of_a_beat.operations + last_operations)


def frozen_sums(machine: Machine, core: Block) -> list[Sum]:
    """One for all the units, since they share their adders."""
    x, graph, pipeline = machine.input_format, constant_sums(machine), pipeline_of(machine)
    accumulator = core["constant_accumulator"]
    features = [Value(feature, x.lowest, x.highest) for feature in core["features"]]
    network = _Network(accumulator["adder_network"], graph, features, pipeline.tree_cuts)
    partials = network.outputs(accumulator["partials"])
    operations = network.operations
    for unit, (term, partial) in enumerate(zip(graph.outputs, partials, strict=True)):
        factor, bias = term.sign << term.shift, machine.initial_weights[unit][-1] << x.frac
        ends = sorted(bias + factor * end for end in (partial.low, partial.high))
        whole = Value(accumulator["wholes"][unit], *ends)
        total = whole._replace(signal=accumulator["totals"][unit])
        operations += [
            Operation(whole, [(partial, factor)], offset=bias),
            Operation(total, [(whole, 1)], bool(pipeline.total_stages)),
            Operation(total._replace(signal=core["totals"][unit]), [(total, 1)]),
        ]
    return [Sum(operations, network.partials)]


def total_of(block: Block, sources: list[Value], total: Tap) -> tuple[list[Operation], list[int]]:
    """The operations of a block's adder network, and the multiple of each source that `total`
    gets."""
    adders = block["adder_network"]
    network = _Network(adders, adders["graph"], sources, adders["cuts"])
    (_,), (term,) = network.outputs([total]), adders["graph"].outputs
    return network.operations, [network.factors[term.node][i] for i in range(len(sources))]


class _Network:
    """Follows an adder network from its outputs back, and notes the operations on the way."""

    def __init__(
        self, network: Block, graph: AdderGraph, sources: list[Value], cuts: Sequence[int]
    ) -> None:
        self.operations: list[Operation] = []
        self.partials: list[Partial] = []
        self._graph, self._sources, self._cuts = graph, sources, cuts
        # Each node's signal in its own stage, and then in each later one.
        self._signals = dict(zip(graph.sources + graph.adders, network["nodes"], strict=True))
        self.factors = {node: Counter({i: 1}) for i, node in enumerate(graph.sources)}
        """The multiple of each source that a node holds."""
        self._values = {(n, 0): value for n, value in zip(graph.sources, sources, strict=True)}
        for node in graph.adders:
            self._add(node)

    def outputs(self, signals: list[Tap]) -> Iterator[Value]:
        for signal, term in zip(signals, self._graph.outputs, strict=True):
            last = self._in_stage(term.node, len(self._cuts))
            self.operations.append(Operation(last._replace(signal=signal), [(last, 1)]))
            yield self.operations[-1].result

    def _add(self, node: Node) -> None:
        factors: Counter[int] = Counter()
        for operand, shift, sign in node.operands:
            factors.update({i: sign * f << shift for i, f in self.factors[operand].items()})
        ends = [(self._sources[i].low * f, self._sources[i].high * f) for i, f in factors.items()]
        result = Value(self._signals[node][0], sum(map(min, ends)), sum(map(max, ends)))
        stage = self._stage(node)
        self.factors[node], self._values[node, stage] = factors, result
        operands = [(self._in_stage(t.node, stage), t.sign << t.shift) for t in node.operands]
        self.operations.append(Operation(result, operands))

    def _stage(self, node: Node) -> int:
        return sum(cut < node.depth for cut in self._cuts)

    def _in_stage(self, node: Node, stage: int) -> Value:
        if (node, stage) not in self._values:
            earlier = self._in_stage(node, stage - 1)
            copy = earlier._replace(signal=self._signals[node][stage - self._stage(node)])
            self._values[node, stage] = copy
            self.operations.append(Operation(copy, [(earlier, 1)], registered=True))
            self.partials.append(Partial(copy.signal, stage, self.factors[node]))
        return self._values[node, stage]
