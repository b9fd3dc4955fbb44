"""The memory in which pending samples and their decisions wait."""

from myhdl import always_comb, always_seq

from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.pipeline_ram import RamStyle, pipeline_ram
from mark1_hdl.parts.signals import Bit, Clock, Logic, Word, below, bit, like


@module
def pending_queue(
    clock: Clock, most: int, style: RamStyle, push: Bit, entry: Word, pop: Bit, oldest: Word
) -> Logic:
    """A queue of what pending updates need. The sequencer never lets it overflow or run dry.

    push: store `entry`
    entry: what to store
    pop: drop the oldest entry
    oldest: the entry that was the oldest when the RAM was read
    """
    head = below(most + 1, "the next slot to fill")
    tail, write = like(head, "the oldest entry's slot"), bit()

    @always_comb
    def enable() -> None:
        write.next = clock.advance and push

    @always_seq(clock.clk.posedge, clock.rst)
    def move_on() -> None:
        if write:
            head.next = head + 1
        if clock.advance and pop:
            tail.next = tail + 1

    memory = pipeline_ram(clock, 1 << len(head), style, (write, head, entry), tail, oldest)
    return enable, move_on, memory, probes(head=head, tail=tail)
