"""Weights that are built in as shifts and adders, with no multiplier."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.frozen.constant_sums import constant_sums
from mark1_hdl.fast.frozen.datapath import Beat, FixedWeights
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.adder_network import adder_network
from mark1_hdl.parts.delay import delay, register
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, between, like
from mark1_hdl.parts.wiring import unpack


def total_signals(machine: Machine) -> list[Signed]:
    """Each just holds the sums that its unit's weights can give."""
    totals = []
    for term, weights in zip(constant_sums(machine).outputs, machine.initial_weights, strict=True):
        bias, node = weights[-1] << machine.input_format.frac, term.node
        ends = sorted(bias + (term.sign * end << term.shift) for end in (node.low, node.high))
        totals.append(between(ends[0], ends[1]))
    return totals


@module
def constant_accumulator(
    clock: Clock,
    machine: Machine,
    pipeline: Pipeline,
    features: Sequence[Signed],
    totals: Sequence[Signed],
) -> Logic:
    """The accumulator for constant weights: every unit's weighted sum, from shifts and adders.

    A partial sum that is needed more than once, in any unit, is added only once.

    features: an input
    totals: a unit's weighted sum, with its bias
    """
    graph = constant_sums(machine)
    partials = [between(term.node.low, term.node.high) for term in graph.outputs]
    wholes = [like(total) for total in totals]
    _, shifts, signs = zip(*graph.outputs, strict=True)
    biases = tuple(weights[-1] << machine.input_format.frac for weights in machine.initial_weights)

    @always_comb
    def add_biases() -> None:
        for i in range(len(wholes)):
            if signs[i] > 0:
                wholes[i].next = wrapped((partials[i] << shifts[i]) + biases[i])
            else:
                wholes[i].next = wrapped(biases[i] - (partials[i] << shifts[i]))

    return (
        adder_network(clock, graph, features, partials, pipeline.tree_cuts),
        add_biases,
        delay(clock, wholes, totals, pipeline.total_stages),
        probes(partials=partials, wholes=wholes, totals=totals),
    )


@block
def collector(clock: Clock, pipeline: Pipeline, beat: Beat, totals: Sequence[Signed]) -> Logic:
    """Holds a sample's earlier beats, and sums all its inputs when the last beat comes."""
    machine = pipeline.machine
    x, lanes = machine.input_format, machine.lane_count
    beats = [*(like(beat.data, "") for _ in range(machine.beats - 1)), beat.data]
    features = [between(x.lowest, x.highest) for _ in range(machine.inputs)]

    return (
        register(clock.clk, beat.taken, beats[1:], beats[:-1]),
        [
            unpack(data, features[i * lanes : (i + 1) * lanes], x.bits, x.signed)
            for i, data in enumerate(beats)
        ],
        constant_accumulator(clock, machine, pipeline, features, totals),
        probes(beats=beats, features=features),
        shown("inputs", input=features),
    )


CONSTANT_WEIGHTS = FixedWeights(collector, total_signals)
