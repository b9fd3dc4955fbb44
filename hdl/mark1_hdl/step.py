"""The size of a weight's step: rate * feature, in the weights' format. No multiplier is used."""

from fractions import Fraction

from myhdl import always_comb, block

from mark1_golden import Format, Machine
from mark1_golden.fixed import nearest
from mark1_hdl.parts.adder_graph import AdderGraph, multiple
from mark1_hdl.parts.adder_network import adder_network, shifter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Clock, Logic, Sig, between, signed, word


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
