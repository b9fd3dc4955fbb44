"""A ring of the beats that have entered the core and may still be needed."""

from myhdl import always_comb, always_seq

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.beats import Beat, padding
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.pipeline_ram import pipeline_ram
from mark1_hdl.parts.signals import Bundle, Logic, below, bit, like, word
from mark1_hdl.parts.wiring import pack, split

SLACK = 2
"""Slots kept free, since `sample_ready` is a register and so reacts one beat late."""


class Ring(Bundle):
    def __init__(self, pipeline: Pipeline) -> None:
        slots = pipeline.beats + pipeline.decision_latency + SLACK + 1
        self.head = below(slots, "the next slot to fill")
        self.tail = below(slots, "the first beat of the oldest sample that is not finished")
        self.read = below(slots, "the slot to fetch")


@module
def sample_buffer(context: Context, ring: Ring, beat: Beat) -> Logic:
    """The sample buffer: a ring that holds each beat until its sample is finished, so that the
    sample can be replayed. A beat comes out of the RAM after its slot is named.

    While a weight access waits, the sample port closes at the end of the sample that is entering.

    beat_label: the label of the beat just fetched
    beat_learn: 1: that beat's sample is to be learned from
    has_room: the sample port is open
    taken: a beat enters
    entry: the entering beat with its tags
    fetched: the slot that was read
    """
    clock = context.clock
    sample, beats, depth = context.io.sample, context.machine.beats, 1 << len(ring.head)
    row, at_end = below(beats, "the number of the entering beat in its sample"), bit()
    used, has_room = like(ring.head, "slots in use"), bit()
    taken, between_samples, data = bit(), bit(), like(sample.data, "")
    entering = [data, *sample.tags.present]
    entry, fetched = (word(sum(map(len, entering))) for _ in range(2))

    @always_comb
    def offer_room() -> None:
        sample.ready.next = has_room and context.control.accepting
        used.next = ring.head - ring.tail

    @always_comb
    def take() -> None:
        taken.next = sample.valid and sample.ready

    @always_comb
    def find_gap() -> None:
        between_samples.next = beats == 1 or (taken and at_end) or (not taken and row == 0)

    @always_comb
    def follow_head() -> None:
        """A sample has a power of two beats, so the head counts them already."""
        row.next = wrapped(ring.head) if beats > 1 else 0

    @always_comb
    def find_end() -> None:
        at_end.next = row == beats - 1

    @always_seq(clock.clk.posedge, clock.rst)
    def fill() -> None:
        if taken:
            ring.head.next = ring.head + 1
        has_room.next = (
            used < depth - SLACK
            and not (context.io.weight.valid and between_samples)
            and not context.flow.restoring
        )

    return (
        offer_room,
        take,
        [follow_head, find_end]
        if beats.bit_count() == 1
        else counter(clock.clk, clock.rst, taken, beats, row, at_end),
        find_gap,
        fill,
        padding(context.machine, at_end, sample.data, data),
        pack(entering, entry),
        pipeline_ram(
            clock, depth, context.pipeline.rams, (taken, ring.head, entry), ring.read, fetched
        ),
        split(fetched, [beat.data, *beat.tags.present]),
        probes(row=row, has_room=has_room),
    )
