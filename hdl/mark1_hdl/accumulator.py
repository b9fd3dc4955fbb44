"""The weighted-sum accumulator: total = bias + sum(weight * feature), exactly."""

from collections.abc import Sequence

from myhdl import always, always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.adder_graph import tree
from mark1_hdl.parts.adder_network import adder, adder_network, shifter
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, between, like
from mark1_hdl.schedule import Schedule


@block
def multiplier(weight: Sig, feature: Sig, product: Sig, binary: bool) -> Logic:
    @always_comb
    def multiply() -> None:
        product.next = weight * feature

    @always_comb
    def gate() -> None:
        product.next = weight if feature[0] else 0

    return gate if binary else multiply


@block
def accumulator(
    clock: Clock,
    machine: Machine,
    schedule: Schedule,
    weights: Sequence[Sig],
    features: Sequence[Sig],
    bias: Sig,
    adding: Bundle,
    total: Sig,
) -> Logic:
    """Takes one beat of weights and features a clock. `total` follows `schedule.sum_stages` later.

    The features come later than the weights by the operand stage, which all units share.
    `adding.valid` and `adding.first` describe the beat that has reached the end of the adder
    tree, and matter only where a sample has several. The bias is read there too, undelayed: it
    never changes under a sample whose result will be kept.
    """
    x = machine.input_format
    corners = [w * f for w in (bias.min, bias.max - 1) for f in (x.lowest, x.highest)]
    graph = tree(len(weights), min(corners), max(corners))
    operands = [like(weight) for weight in weights]
    products = [between(min(corners), max(corners)) for _ in weights]
    beat_sum = between(graph.outputs[0].node.low, graph.outputs[0].node.high)
    aligned_bias = between(bias.min << x.frac, bias.max - 1 << x.frac)

    logic = [
        [
            delay(clock, w, o, schedule.operand_stages)
            for w, o in zip(weights, operands, strict=True)
        ],
        [
            multiplier(weight, feature, product, binary=x.highest == 1 and not x.signed)
            for weight, feature, product in zip(operands, features, products, strict=True)
        ],
        adder_network(clock, graph, products, [beat_sum], schedule.tree_cuts),
        shifter(bias, x.frac, aligned_bias),
    ]
    if machine.beats == 1:
        whole = like(total)
        return (
            logic,
            adder(beat_sum, aligned_bias, whole),
            delay(clock, whole, total, schedule.total_stages),
        )

    so_far = like(total)

    @always_comb
    def resume() -> None:
        so_far.next = aligned_bias if adding.first else total

    @always(clock.clk.posedge)
    def accumulate() -> None:
        if clock.advance and adding.valid:
            total.next = so_far + beat_sum

    return logic, resume, accumulate
