"""Counts of updates and of clipped weight steps. Both wrap."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq, block

from mark1_hdl.fast.context import Context
from mark1_hdl.parts.adder_graph import tree
from mark1_hdl.parts.adder_network import adder_network
from mark1_hdl.parts.delay import flag_delay, register
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Bit, Clock, Logic, Signed, between, bit, like, named_after
from mark1_hdl.parts.wiring import tie_low

GROUP = 6
"""Flags that are counted in one clock."""


def counter_stages(flags: int) -> int:
    """Clocks from an update to its saturations being added to the count."""
    return 2 + ((flags - 1) // GROUP).bit_length()


@block
def count_ones(clock: Clock, enable: Bit, flags: Sequence[Bit], count: Signed) -> Logic:
    """One clock after `enable`, how many of the flags were high."""
    held = [named_after(flag, "_d1", like(flag)) for flag in flags]

    @always_comb
    def add_up() -> None:
        count.next = sum(held)

    return register(clock.clk, enable, flags, held), add_up


@module
def counters(context: Context, saturated: Sequence[Bit]) -> Logic:
    """Counts the samples that update, and the weight steps that are clipped. Both counts wrap.

    writing: a row of weights is updated in this clock
    clipped_valid: `clipped` is to be added to the count
    """
    clock, io = context.clock, context.io
    write, counts_as_update = context.flow.write, context.control.counts_as_update
    if write.update.is_fixed:  # The rule learns only through the weight port.
        return tie_low([io.trace_valid, io.update_count, io.saturation_count])
    groups = [saturated[i : i + GROUP] for i in range(0, len(saturated), GROUP)]
    graph = tree(len(groups), 0, len(groups[0]))
    counts = [between(0, len(groups[0])) for _ in groups]
    clipped = between(0, graph.outputs[0].node.high, "the steps that one row clipped")
    updating, writing, clipped_valid = bit(), bit(), bit()

    @always_comb
    def watch() -> None:
        updating.next = write.update and counts_as_update
        writing.next = clock.advance and write.update and counts_as_update

    @always_seq(clock.clk.posedge, clock.rst)
    def count() -> None:
        io.trace_valid.next = writing
        if writing and write.first:
            io.update_count.next = io.update_count + 1
        if clock.advance and clipped_valid:
            io.saturation_count.next = wrapped(io.saturation_count + clipped[len(clipped) - 1 :])

    return (
        watch,
        [count_ones(clock, writing, group, n) for group, n in zip(groups, counts, strict=True)],
        adder_network(clock, graph, counts, [clipped], range(graph.depth + 1)),
        flag_delay(clock, updating, clipped_valid, counter_stages(len(saturated))),
        count,
    )
