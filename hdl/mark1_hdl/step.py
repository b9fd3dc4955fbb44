"""The size of a weight's step: rate * feature, in the weights' format. No multiplier is used."""

from fractions import Fraction

from myhdl import always_comb, block

from mark1_golden import Format, Machine
from mark1_golden.fixed import nearest
from mark1_golden.machine import MAX_RATE_SHIFT
from mark1_hdl.parts.adder_graph import AdderGraph, multiple
from mark1_hdl.parts.adder_network import adder_network, shifter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Clock, Logic, Sig, between, like, signed, word


def step_signal(machine: Machine) -> Sig:
    x = machine.input_format
    return between(nearest(machine.gain * x.lowest), nearest(machine.gain * x.highest))


def scaling_graph(x: Format, gain: Fraction) -> AdderGraph:
    """The adders that multiply a feature by the gain's numerator: none for a power of two."""
    graph = AdderGraph([(x.lowest, x.highest)], keep_signs=True)
    graph.outputs.append(graph.total(multiple(graph.sources[0], gain.numerator)))
    return graph


@block
def rounder(value: Sig, drop: int, rounded: Sig) -> Logic:
    """Drops the lowest `drop` bits, to nearest with ties away from zero."""
    half = 1 << drop - 1
    under_half = half - 1
    top = max(len(value), drop + 1) + 1
    nudge, nudged = word(drop), signed(top)

    @always_comb
    def choose() -> None:
        nudge.next = under_half if value < 0 else half

    @always_comb
    def add() -> None:
        nudged.next = value + nudge

    @always_comb
    def truncate() -> None:
        rounded.next = nudged[top:drop].signed()

    return choose, add, truncate


@block
def step_size(clock: Clock, machine: Machine, stages: int, feature: Sig, step: Sig) -> Logic:
    """`step` follows `feature` by `stages`: 0, 1, or 2 with a register ahead of the rounding."""
    graph = scaling_graph(machine.input_format, machine.gain)
    node, shift, _ = graph.outputs[0]
    drop = machine.gain.denominator.bit_length() - 1
    if not (graph.adders or drop or stages):
        return shifter(feature, shift, step)
    scaled, exact = between(node.low, node.high), step_signal(machine)
    return (
        adder_network(clock, graph, [feature], [scaled], [graph.depth] if stages > 1 else []),
        rounder(scaled, drop, exact) if drop else shifter(scaled, shift, exact),
        delay(clock, exact, step, min(stages, 1)),
    )


def shifted_step_stages(machine: Machine) -> int:
    """The registers that `shifted_step` has a use for: after its adders, shifter and rounding."""
    return bool(scaling_graph(machine.input_format, machine.gain).depth) + 2


@block
def shifted_step(
    clock: Clock, machine: Machine, stages: int, feature: Sig, rate_shift: Sig, step: Sig
) -> Logic:
    """The step at the rate over 2**`rate_shift`, still rounded once. It follows by `stages`.

    To round v / 2**n with ties away from zero: take 2v, less one if negative, shift that down by
    n, add one, and halve.
    """
    graph = scaling_graph(machine.input_format, machine.gain)
    node, shift, _ = graph.outputs[0]
    drop, useful = machine.gain.denominator.bit_length() - 1, shifted_step_stages(machine)
    late, scaled, exact = like(feature), between(node.low, node.high), like(step)
    doubled, nudged, halves, held, above = (signed(len(scaled) + shift + 2) for _ in range(5))
    amount, cuts = (
        word((drop + MAX_RATE_SHIFT).bit_length()),
        [graph.depth] * (min(stages, useful) > 2),
    )

    @always_comb
    def nudge() -> None:
        nudged.next = doubled - 1 if doubled < 0 else doubled
        amount.next = rate_shift + drop

    @always_comb
    def divide() -> None:
        halves.next = nudged >> amount

    @always_comb
    def add() -> None:
        above.next = held + 1

    @always_comb
    def halve() -> None:
        exact.next = above >> 1

    return (
        delay(clock, feature, late, max(0, stages - useful)),
        adder_network(clock, graph, [late], [scaled], cuts),
        shifter(scaled, shift + 1, doubled),
        nudge,
        divide,
        delay(clock, halves, held, int(stages > 1)),
        add,
        halve,
        delay(clock, exact, step, min(stages, 1)),
    )


def bias_step_signal(machine: Machine) -> Sig:
    return between(0, machine.weight_format.raw(machine.rate))


@block
def shifted_bias_step(
    clock: Clock, machine: Machine, stages: int, rate_shift: Sig, step: Sig
) -> Logic:
    """The bias's input never changes, so its steps are a table."""
    rates = (machine.rate / (1 << shift) for shift in range(MAX_RATE_SHIFT + 1))
    table, chosen = tuple(map(machine.weight_format.raw, rates)), like(step)

    @always_comb
    def look_up() -> None:
        chosen.next = table[int(rate_shift)]

    return look_up, delay(clock, chosen, step, stages)
