"""A core whose weights are constants: no update unit, no weight memory, no multiplier."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.decision import DecisionLogic
from mark1_hdl.fast.frozen.constant_sums import constant_sums
from mark1_hdl.fast.pipelines.flow import Decided, Deciding, Decision
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.result_stage import Answer, result_stage
from mark1_hdl.fast.store import Store
from mark1_hdl.parts.adder_network import adder_network
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Clock, Logic, Signed, below, between, bit, like, signed
from mark1_hdl.parts.wiring import unpack, wire
from mark1_hdl.ports import CorePorts, Results, Samples


@block
def collector(
    clock: Clock, machine: Machine, sample: Samples, features: list[Signed], complete: Bit
) -> Logic:
    """Holds a sample's earlier beats, so that all `features` are there when it is `complete`."""
    x, lanes = machine.input_format, machine.lane_count
    beats = [*(like(sample.data, "") for _ in range(machine.beats - 1)), sample.data]
    row, at_end, taken = below(machine.beats), bit(), bit()

    @always_comb
    def admit() -> None:
        sample.ready.next = clock.advance
        taken.next = sample.valid and clock.advance
        complete.next = sample.valid and at_end

    return (
        admit,
        counter(clock.clk, clock.rst, taken, machine.beats, row, at_end),
        register(clock.clk, taken, beats[1:], beats[:-1]),
        [
            unpack(beat, features[i * lanes : (i + 1) * lanes], x.bits, x.signed)
            for i, beat in enumerate(beats)
        ],
        probes(row=row, beats=beats),
    )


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
def frozen_answer(
    clock: Clock,
    machine: Machine,
    pipeline: Pipeline,
    decide: DecisionLogic,
    complete: Bit,
    narrow_totals: Sequence[Signed],
    totals: Sequence[Signed],
    result: Results,
) -> Logic:
    """Makes a result of each `complete` sample's totals. The decision logic may get them in fewer
    bits."""
    summed = bit("a sample's sums are complete")
    deciding, decided, decisions = (
        Deciding(machine),
        Decided(False),
        [Decision(False) for _ in totals],
    )
    answer = Answer(totals, decisions[0].fires, deciding.taken, decided.valid, decided.update)

    @always_comb
    def take() -> None:
        deciding.taken.next = summed and clock.advance

    return (
        flag_delay(clock, complete, summed, pipeline.sum_stages),
        take,
        flag_delay(clock, summed, decided.valid, 1),
        decide(clock, machine, narrow_totals, deciding, decisions),
        result_stage(clock, pipeline, answer, result),
        probes(decisions=decisions),
    )


@module
def frozen_datapath(
    machine: Machine,
    pipeline: Pipeline,
    decide: DecisionLogic,
    kind_of_store: type[Store],
    io: CorePorts,
) -> Logic:
    """A perceptron whose weights are built in. It gathers a sample's beats, sums them and gives
    the answer, in a pipeline that moves whenever the last result has been taken.
    """
    clock, x = Clock(io.clk, io.rst), machine.input_format
    features = [between(x.lowest, x.highest) for _ in range(machine.inputs)]
    narrow_totals = total_signals(machine)
    totals = [signed(machine.sum_format.bits) for _ in narrow_totals]
    complete = bit("a sample's last beat is on offer")
    return (
        collector(clock, machine, io.sample, features, complete),
        constant_accumulator(clock, machine, pipeline, features, narrow_totals),
        wire(narrow_totals, totals),
        frozen_answer(clock, machine, pipeline, decide, complete, narrow_totals, totals, io.result),
        probes(io=io, clock=clock, features=features, totals=totals),
    )
