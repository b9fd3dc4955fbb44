"""A ring of the beats that have entered the core and may still be needed."""

from myhdl import always_comb, always_seq, block, concat

from mark1_golden import Machine
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.signals import Bundle, Clock, Logic, below, bit, like, word
from mark1_hdl.schedule import Schedule

SLACK = 2
"""Slots kept free, since `sample_ready` is a register and so reacts one beat late."""


def ring_signals(schedule: Schedule) -> Bundle:
    """`head` is the next slot to fill; `tail` starts the oldest sample that is not finished."""
    slots = schedule.beats + schedule.decision_latency + SLACK + 1
    return Bundle(head=below(slots), tail=below(slots), read=below(slots), restoring=bit())


@block
def sample_buffer(
    clock: Clock, machine: Machine, schedule: Schedule, io: Bundle, ring: Bundle, beat: Bundle
) -> Logic:
    """Fills the ring from the sample port. `beat` follows `ring.read` by one step.

    While a weight access waits, the port closes at the end of the sample that is entering.
    """
    depth = 1 << len(ring.head)
    nearly_full, last = depth - SLACK, machine.beats - 1
    data_bits = len(io.sample_data)
    label_end = data_bits + len(io.sample_label)
    last_bits = (machine.inputs - last * machine.lane_count) * machine.input_format.bits
    row, at_end, used = below(machine.beats), bit(), like(ring.head)
    taken, data = bit(), word(data_bits)
    entry, fetched = word(label_end + 1), word(label_end + 1)

    @always_comb
    def watch() -> None:
        taken.next = io.sample_valid and io.sample_ready
        used.next = ring.head - ring.tail
        # Zeros in the lanes past the last input keep them out of the sum and the update.
        data.next = io.sample_data[last_bits:] if at_end else io.sample_data

    @always_comb
    def form_entry() -> None:
        entry.next = concat(io.sample_learn, io.sample_label, data)

    @always_comb
    def follow_head() -> None:
        row.next = ring.head & last
        at_end.next = ring.head & last == last

    @always_seq(clock.clk.posedge, clock.rst)
    def fill() -> None:
        if taken:
            ring.head.next = ring.head + 1
        giving_way = io.weight_valid and ((taken and at_end) or (not taken and row == 0))
        io.sample_ready.next = used < nearly_full and not giving_way and not ring.restoring

    @always_comb
    def split() -> None:
        beat.data.next = fetched[data_bits:]
        beat.label.next = fetched[label_end:data_bits]
        beat.learn.next = fetched[label_end]

    return (
        watch,
        form_entry,
        fill,
        # With a power of two beats to a sample, the head counts them already.
        follow_head
        if machine.beats & last == 0
        else counter(clock.clk, clock.rst, taken, machine.beats, row, at_end),
        ram(
            clock.clk,
            depth,
            taken,
            ring.head,
            entry,
            clock.advance,
            ring.read,
            fetched,
            schedule.block_ram,
        ),
        split,
    )
