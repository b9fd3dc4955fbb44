"""Says when old votes fade."""

from myhdl import always_seq

from mark1_hdl.fast.context import Context
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Bit, Logic, Word, word
from mark1_hdl.parts.wiring import wire
from mark1_hdl.rules.voted.sequencer import Vote


@module
def vote_age(context: Context, at_reset: int, shown: Word, load: Bit, vote: Vote) -> Logic:
    """Counts the samples that learn. Once it is full, the search after the next update halves
    every vector's count, so that vectors from long ago give way to new ones.

    shown: the age, for the weight port
    load: 1: the weight port loads the age
    """
    clock, flow = context.clock, context.flow
    bits = len(shown)
    age, full = word(bits, "samples since the last halving", reset=at_reset), (1 << bits) - 1

    @always_seq(clock.clk.posedge, clock.rst)
    def grow() -> None:
        if load:
            age.next = flow.registers.word[bits:]
        elif clock.advance and flow.decided.valid and vote.learning:
            if age != full:
                age.next = age + 1
            elif flow.decided.update:
                age.next = 0
        if clock.advance and (flow.decided.update or vote.reloaded):
            vote.halving.next = flow.decided.update and age == full

    return grow, wire(age, shown)
