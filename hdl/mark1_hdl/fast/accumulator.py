"""The accumulator of core/accumulator.py, as a pipelined tree that takes a beat in each clock."""

from collections.abc import Sequence

from myhdl import always, always_comb, block

from mark1_golden import Format
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.multiplier import registered_multiplier
from mark1_hdl.fast.pipelines.flow import Adding
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.adder_graph import Range, tree
from mark1_hdl.parts.adder_network import adder, adder_network, shifter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, between, like
from mark1_hdl.parts.wiring import wire


@module
def accumulator(
    context: Context,
    weights: Sequence[Signed],
    features: Sequence[Signed],
    bias: Signed,
    total: Signed,
) -> Logic:
    """The accumulator: the bias plus each weight times its input, exactly.

    The products of one clock are added in a tree. No sum can overflow.

    weights: a weight
    features: the input that the weight of the same number multiplies
    bias: the unit's bias
    total: the sample's weighted sum
    products: a weight times its input
    beat_sum: the sum of one beat's products
    so_far: the bias, and the sums of the sample's earlier beats
    """
    clock, pipeline = context.clock, context.pipeline
    x = context.machine.input_format
    corners = [w * f for w in (bias.min, bias.max - 1) for f in (x.lowest, x.highest)]
    limits = min(corners), max(corners)
    operands, inputs = [like(weight, "") for weight in weights], list(features)
    products = [between(*limits) for _ in weights]
    aligned_bias = between(bias.min << x.frac, bias.max - 1 << x.frac)
    late_bias = like(bias, "")
    is_binary = x == Format(1, x.frac, signed=False)

    @always_comb
    def multiply() -> None:
        for i in range(len(products)):
            if is_binary:
                products[i].next = operands[i] if inputs[i][0] else 0
            else:
                products[i].next = operands[i] * inputs[i]

    if cell := pipeline.multiplier_cell:
        lanes = zip(weights, features, products, strict=True)
        multipliers = [registered_multiplier(clock, cell, *lane) for lane in lanes]
    else:
        multipliers = [delay(clock, weights, operands, pipeline.operand_stages), multiply]
    return (
        multipliers,
        delay(clock, bias, late_bias, pipeline.bias_stages),
        shifter(late_bias, x.frac, aligned_bias),
        pipeline.own_summation(context, products, limits, aligned_bias, total)
        if pipeline.own_summation
        else summation(clock, pipeline, products, limits, aligned_bias, context.flow.adding, total),
        probes(operands=operands, products=products, aligned_bias=aligned_bias),
        probes(late_bias=late_bias),
        shown("unit", weight=operands, bias=late_bias),
    )


@block
def summation(
    clock: Clock,
    pipeline: Pipeline,
    terms: Sequence[Signed],
    limits: Range,
    start: Signed,
    adding: Adding,
    total: Signed,
) -> Logic:
    """`total` is `start` plus the terms of all a sample's beats. Each term is within `limits`.

    A fixed `start` is zero.
    """
    graph = tree(len(terms), *limits)
    beat_sum = between(graph.outputs[0].node.low, graph.outputs[0].node.high)
    logic = [
        adder_network(clock, graph, terms, [beat_sum], pipeline.adder_cuts),
        probes(beat_sum=beat_sum),
    ]
    if pipeline.beats == 1:
        whole = like(total, "")
        return (
            logic,
            wire(beat_sum, whole) if start.is_fixed else adder(beat_sum, start, whole),
            delay(clock, whole, total, pipeline.total_stages),
            probes(whole=whole),
        )

    so_far = like(total, "")

    @always_comb
    def resume() -> None:
        so_far.next = start if adding.first else total

    @always(clock.clk.posedge)
    def accumulate() -> None:
        """A sample takes several beats, whose sums go into a running total."""
        if clock.advance and adding.valid:
            total.next = wrapped(so_far + beat_sum)

    return logic, resume, accumulate
