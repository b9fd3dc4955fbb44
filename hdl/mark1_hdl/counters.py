"""Counts of updates and of clipped weight steps. Both wrap."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq, block, modbv

from mark1_hdl.parts.adder_graph import tree
from mark1_hdl.parts.adder_network import adder_network
from mark1_hdl.parts.delay import flag_delay, register
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, between, bit, word
from mark1_hdl.parts.wiring import pack

GROUP = 6
"""Flags that are counted in one clock."""


def counter_stages(flags: int) -> int:
    """Steps from an update to its saturations being added to the count."""
    return 2 + ((flags - 1) // GROUP).bit_length()


@block
def ones(clock: Clock, enable: Sig, flags: Sequence[Sig], count: Sig) -> Logic:
    """One step after `enable`, how many of the flags were high."""
    size, bits = len(flags), len(count) - 1
    joined, held = word(size), word(size)

    @always_comb
    def add_up() -> None:
        so_far = modbv(0)[bits:]
        for i in range(size):
            so_far += held[i]
        count.next = so_far

    return pack(flags, joined), register(clock.clk, enable, joined, held), add_up


@block
def counters(clock: Clock, write: Bundle, saturated: Sequence[Sig], io: Bundle) -> Logic:
    groups = [saturated[i : i + GROUP] for i in range(0, len(saturated), GROUP)]
    graph = tree(len(groups), 0, len(groups[0]))
    counts = [between(0, len(groups[0])) for _ in groups]
    clipped = between(0, graph.outputs[0].node.high)
    clipped_bits = len(clipped) - 1
    writing, counted = bit(), bit()

    @always_comb
    def watch() -> None:
        writing.next = clock.advance and write.update

    @always_seq(clock.clk.posedge, clock.rst)
    def count() -> None:
        io.trace_valid.next = writing
        if writing and write.first:
            io.update_count.next = io.update_count + 1
        if clock.advance and counted:
            io.saturation_count.next = io.saturation_count + clipped[clipped_bits:]

    return (
        watch,
        [ones(clock, writing, group, n) for group, n in zip(groups, counts, strict=True)],
        adder_network(clock, graph, counts, [clipped], range(graph.depth + 1)),
        flag_delay(clock, write.update, counted, counter_stages(len(saturated))),
        count,
    )
