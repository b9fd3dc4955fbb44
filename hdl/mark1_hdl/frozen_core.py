"""A core whose weights are constants: no update unit, no weight store, no multiplier."""

from itertools import pairwise

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.comparator import at_least, firing_threshold
from mark1_hdl.constant_sums import constant_sums
from mark1_hdl.parts.adder_graph import Term
from mark1_hdl.parts.adder_network import adder_network, shifter
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, below, between, bit, like, signed
from mark1_hdl.parts.wiring import constant, unpack, wire
from mark1_hdl.result_stage import result_stage
from mark1_hdl.schedule import Schedule


@block
def collector(clock: Clock, machine: Machine, io: Bundle, features: list[Sig], whole: Sig) -> Logic:
    """Holds a sample's earlier beats, so that all `features` are there when `whole` is high."""
    x, lanes, last = machine.input_format, machine.lane_count, machine.beats - 1
    beats = [*(like(io.sample_data) for _ in range(last)), io.sample_data]
    row, at_end, taken = below(machine.beats), bit(), bit()

    @always_comb
    def admit() -> None:
        io.sample_ready.next = clock.advance
        taken.next = io.sample_valid and clock.advance
        whole.next = io.sample_valid and at_end

    return (
        admit,
        counter(clock.clk, clock.rst, taken, machine.beats, row, at_end),
        [register(clock.clk, taken, newer, older) for older, newer in pairwise(beats)],
        [
            unpack(beat, features[i * lanes : (i + 1) * lanes], x.bits, x.signed)
            for i, beat in enumerate(beats)
        ],
    )


@block
def frozen_unit(
    clock: Clock, machine: Machine, stages: int, term: Term, partial: Sig, bias: int, unit: Bundle
) -> Logic:
    """Applies the shift and sign that the adder network left over, adds the bias, and compares."""
    offset = bias << machine.input_format.frac
    ends = [offset + (term.sign * end << term.shift) for end in (term.node.low, term.node.high)]
    scaled = between(term.node.low << term.shift, term.node.high << term.shift)
    whole, total = between(min(ends), max(ends)), between(min(ends), max(ends))
    aligned_bias = constant(offset, len(whole))

    @always_comb
    def add() -> None:
        whole.next = aligned_bias.signed() + scaled

    @always_comb
    def take() -> None:
        whole.next = aligned_bias.signed() - scaled

    return (
        shifter(partial, term.shift, scaled),
        add if term.sign > 0 else take,
        delay(clock, whole, total, stages),
        wire(total, unit.total),
        at_least(total, firing_threshold(machine), unit.fires),
    )


@block
def frozen_core(machine: Machine, io: Bundle) -> Logic:
    """`io` holds the ports that `core_ports` lists."""
    schedule, graph, x = Schedule.of(machine), constant_sums(machine), machine.input_format
    clock = Clock(io.clk, io.rst, advance=bit())
    features = [between(x.lowest, x.highest) for _ in range(machine.inputs)]
    partials = [between(term.node.low, term.node.high) for term in graph.outputs]
    units = [Bundle(total=signed(machine.sum_format.bits), fires=bit()) for _ in partials]
    biases = [weights[-1] for weights in machine.initial_weights]
    whole, summed, take, decided = bit(), bit(), bit(), bit()

    @always_comb
    def judge() -> None:
        take.next = summed and clock.advance

    return (
        collector(clock, machine, io, features, whole),
        adder_network(clock, graph, features, partials, schedule.tree_cuts),
        [
            frozen_unit(clock, machine, schedule.total_stages, *parts)
            for parts in zip(graph.outputs, partials, biases, units, strict=True)
        ],
        flag_delay(clock, whole, summed, schedule.sum_stages),
        judge,
        flag_delay(clock, summed, decided, 1),
        result_stage(clock, schedule, units, take, decided, io),
    )
