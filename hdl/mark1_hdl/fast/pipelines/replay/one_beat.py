"""Replay where a sample is one beat, and its update needs no second pass."""

from myhdl import always_comb, always_seq

from mark1_hdl.fast.pipelines.beats import Beat
from mark1_hdl.fast.pipelines.flow import Control, Flow
from mark1_hdl.fast.pipelines.replay.sample_buffer import Ring
from mark1_hdl.parts.delay import flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Clock, Logic, bit, like


@module
def sequencer(clock: Clock, control: Control, flow: Flow, ring: Ring, beat: Beat) -> Logic:
    """The sequencer of a core with one beat to a sample: chooses the sample to fetch in each clock.

    Samples leave the sample buffer on the guess that no update is coming. When one turns out wrong,
    all that are in flight behind it are dropped. Its steps are at hand, so the first of those
    samples is fetched again in the very clock that writes the new weights.
    """
    decided = flow.decided
    next_slot = like(ring.tail, "where the next sample is")
    after_tail = like(ring.tail, "the slot after the tail", reset=1)
    summing = bit("a sample is being fetched for its sum")
    resumes = bit("after an update, the next sample can be fetched at once")

    @always_comb
    def rewind() -> None:
        ring.read.next = after_tail if decided.update else next_slot
        resumes.next = after_tail != ring.head and not control.await_store

    @always_comb
    def choose() -> None:
        summing.next = resumes if decided.update else next_slot != ring.head
        flow.access.idle.next = ring.tail == ring.head

    @always_seq(clock.clk.posedge, clock.rst)
    def move_on() -> None:
        if clock.advance:
            if decided.update:
                next_slot.next = after_tail + 1 if resumes else after_tail
            elif next_slot != ring.head:
                next_slot.next = next_slot + 1
            if decided.valid:
                ring.tail.next = after_tail
                after_tail.next = after_tail + 1

    return (
        rewind,
        choose,
        move_on,
        flag_delay(clock, summing, beat.valid, 1),
        probes(next_slot=next_slot, after_tail=after_tail, summing=summing),
    )
