"""The size of a weight's step: rate * feature, in the weights' format. No multiplier is used."""

import math

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_golden.fixed import nearest
from mark1_golden.machine import MAX_RATE_SHIFT
from mark1_hdl.parts.adder_graph import AdderGraph, times_constant
from mark1_hdl.parts.adder_network import adder_network, shifter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.rounder import rounder
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, between, fixed, like, signed


def rate_varies(machine: Machine) -> bool:
    """The rule or a bus can halve the rate, so that a step needs a shifter."""
    return machine.has_rate_shift or machine.rule.SETS_RATE


def step_frac(machine: Machine) -> int:
    """1: a lane's step has a half below its lowest bit, which the update unit rounds up."""
    return int(rate_varies(machine))


def step_signal(machine: Machine) -> Signed:
    low, high = (
        machine.gain * x for x in (machine.input_format.lowest, machine.input_format.highest)
    )
    if step_frac(machine):
        return between(min(math.ceil(2 * low) - 1, -2), math.floor(2 * high))
    return between(nearest(low), nearest(high))


def bias_step_signal(machine: Machine) -> Signed:
    raw_rate = machine.weight_format.raw(machine.rule.rate)
    step = between(0, raw_rate)
    return step if rate_varies(machine) else fixed(step, raw_rate)


def scaling_graph(machine: Machine) -> AdderGraph:
    """The adders that multiply a feature by the gain's numerator: none for a power of two."""
    x = machine.input_format
    return times_constant(x.lowest, x.highest, machine.gain.numerator)


def shifted_step_stages(machine: Machine) -> int:
    """The registers that `shifted_step` has a use for: after its adders, and around its shifter."""
    return bool(scaling_graph(machine).depth) + 2


@module
def step_size(clock: Clock, machine: Machine, stages: int, feature: Signed, step: Signed) -> Logic:
    """A weight's step: the rate times the input, by shifts and adders, rounded to nearest.

    feature: a lane's input
    step: the step, in the weights' format
    """
    graph = scaling_graph(machine)
    node, shift, _ = graph.outputs[0]
    drop = machine.gain.denominator.bit_length() - 1
    delayed, scaled, exact = like(feature, ""), between(node.low, node.high), step_signal(machine)
    return (
        delay(clock, feature, delayed, max(0, stages - 2)),
        adder_network(clock, graph, [delayed], [scaled], [graph.depth] if stages > 1 else []),
        rounder(scaled, drop, exact) if drop else shifter(scaled, shift, exact),
        delay(clock, exact, step, min(stages, 1)),
        probes(delayed=delayed, scaled=scaled),
    )


@module
def shifted_step(
    clock: Clock, machine: Machine, stages: int, feature: Signed, shift: Word, halves: Signed
) -> Logic:
    """A weight's step: the rate times the input, divided by a power of two and rounded once.

    To round v / 2**n with ties away from zero: take 2v, less one if it is negative, and shift that
    down by n. The lowest bit is then a half, which the update unit's adder takes as its carry.

    feature: a lane's input
    shift: how often to halve the step, aligned with the shifter
    halves: the step, in halves of a weight's lowest bit
    less_one: the input times the odd part of the rate, less one if it is negative
    held: `less_one`, aligned with the shifter
    nudged: 2v, less one if it is negative
    """
    graph = scaling_graph(machine)
    node, gained, _ = graph.outputs[0]
    drop, useful = machine.gain.denominator.bit_length() - 1, shifted_step_stages(machine)
    delayed, scaled = like(feature, ""), between(node.low, node.high)
    less_one, held = (between(node.low - 1, node.high) for _ in range(2))
    nudged, unshifted, divided = signed(len(held) + gained + 1), like(halves, ""), like(halves, "")
    cuts = [graph.depth] if min(stages, useful) > 2 else []
    sign, doubling, ones = len(scaled) - 1, gained + 1, (2 << gained) - 1

    @always_comb
    def take_one_off() -> None:
        less_one.next = wrapped(scaled + (scaled >> sign))

    @always_comb
    def nudge() -> None:
        nudged.next = (held << doubling) | (ones if held < 0 else 0)

    @always_comb
    def scale_down() -> None:
        unshifted.next = wrapped(nudged >> drop)

    @always_comb
    def divide() -> None:
        divided.next = unshifted >> shift

    return (
        delay(clock, feature, delayed, max(0, stages - useful)),
        adder_network(clock, graph, [delayed], [scaled], cuts),
        take_one_off,
        delay(clock, less_one, held, int(stages > 1)),
        nudge,
        scale_down,
        divide,
        delay(clock, divided, halves, min(stages, 1)),
    )


@block
def shifted_bias_step(
    clock: Clock, machine: Machine, stages: int, rate_shift: Word, step: Signed
) -> Logic:
    rates = (machine.rule.rate / (1 << shift) for shift in range(MAX_RATE_SHIFT + 1))
    return step_table(clock, tuple(map(machine.weight_format.raw, rates)), stages, rate_shift, step)


@block
def step_table(
    clock: Clock, sizes: tuple[int, ...], stages: int, shift: Word, step: Signed
) -> Logic:
    bias_step = like(step)

    @always_comb
    def look_up() -> None:
        """An input that is always 1, as the bias's is, has a table of steps."""
        bias_step.next = sizes[shift]

    return look_up, delay(clock, bias_step, step, stages)
