"""The trainer's samples: kept as they pass into the core, and played back by number."""

from myhdl import always, always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.signals import Bundle, Logic, Sig, below, bit, like


@block
def sample_memory(
    machine: Machine,
    io: Bundle,
    feed: Bundle,
    peek: Bundle,
    beat: Bundle,
    seen: Bundle,
    next_seen: Sig,
) -> Logic:
    """Each request on the `feed` stream plays one sample into the `beat` stream.

    With none under way, `beat` shows the row that `peek` names, one clock later.
    `seen.label` is the label of sample `next_seen`, one clock later.
    """
    capacity, beats = machine.memory, machine.beats
    row_bits = (beats - 1).bit_length()
    row_in, row_out, last_in, last_out = below(beats), below(beats), bit(), bit()
    taken, keep, playing, reading, stepping = (bit() for _ in range(5))
    number, learn, wanted = like(feed.number), bit(), like(feed.number)
    write_address, read_address = below(capacity << row_bits), below(capacity << row_bits)

    @always_comb
    def watch() -> None:
        taken.next = io.sample_valid and io.sample_ready
        reading.next = beat.ready or not beat.valid
        wanted.next = number if playing else peek.number

    @always_comb
    def steer() -> None:
        keep.next = taken and io.sample_keep and io.memory_count != capacity
        stepping.next = playing and reading
        feed.ready.next = not playing or (reading and last_out)
        write_address.next = io.memory_count << row_bits | row_in
        read_address.next = wanted << row_bits | (row_out | peek.row)

    @always_seq(io.clk.posedge, io.rst)
    def count() -> None:
        if io.memory_clear:
            io.memory_count.next = 0
        elif keep and last_in:
            io.memory_count.next = io.memory_count + 1
        if feed.ready:
            playing.next = feed.valid
        if reading:
            beat.valid.next = playing

    @always(io.clk.posedge)
    def play() -> None:
        if feed.ready:
            number.next = feed.number
            learn.next = feed.learn
        if reading:
            beat.learn.next = learn

    clk, label, slots = io.clk, io.sample_label, 1 << len(number)
    return (
        watch,
        steer,
        count,
        play,
        counter(clk, io.rst, taken, beats, row_in, last_in),
        counter(clk, io.rst, stepping, beats, row_out, last_out),
        ram(
            clk,
            capacity << row_bits,
            keep,
            write_address,
            io.sample_data,
            reading,
            read_address,
            beat.data,
        ),
        ram(clk, slots, keep, io.memory_count, label, reading, wanted, beat.label),
        ram(clk, slots, keep, io.memory_count, label, True, next_seen, seen.label),
    )
