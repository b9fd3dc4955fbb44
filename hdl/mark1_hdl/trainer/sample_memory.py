"""The trainer's samples: stored as they pass into the core, and played back by number."""

from myhdl import always, always_comb, always_seq

from mark1_golden import Machine
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.signals import Logic, Word, below, bit, fixed, index_bits, like, word
from mark1_hdl.ports import CorePorts, Samples
from mark1_hdl.trainer.run import Feed, Peek


@module
def sample_memory(
    machine: Machine,
    io: CorePorts,
    feed: Feed,
    peek: Peek,
    beat: Samples,
    next_seen: Word,
    seen_label: Word,
) -> Logic:
    """The trainer's sample memory. It stores samples as they pass into the core, and each `feed`
    request plays one of them into the `beat` stream.

    With no request under way, `beat` shows the row that `peek` names, one clock later.

    seen_label: the label of sample `next_seen`, one clock later
    row_in: how many beats of the entering sample have come
    row_out: how many beats of the played sample have been read
    keep: the entering beat is stored
    playing: a request is under way
    reading: the `beat` stream can take a beat
    number: the sample that is being played
    """
    capacity, beats, sample = machine.memory, machine.beats, io.sample
    row_bits = (beats - 1).bit_length()
    row_in, row_out, last_in, last_out = below(beats), below(beats), bit(), bit()
    taken, keep, playing, reading, beat_read = (bit() for _ in range(5))
    number, learn, wanted = like(feed.number, ""), bit(), like(feed.number, "")
    write_address, read_address = (word(index_bits(capacity << row_bits)) for _ in range(2))

    @always_comb
    def watch() -> None:
        taken.next = sample.valid and sample.ready
        reading.next = beat.ready or not beat.valid
        wanted.next = number if playing else peek.number

    @always_comb
    def steer() -> None:
        keep.next = taken and sample.tags.keep and io.memory_count != capacity
        beat_read.next = playing and reading
        feed.ready.next = not playing or (reading and last_out)
        write_address.next = wrapped(io.memory_count << row_bits | row_in)
        read_address.next = wrapped(wanted << row_bits | (row_out | peek.row))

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
            beat.tags.learn.next = learn

    # The labels have two readers, and so two copies.
    readers = (reading, wanted, beat.tags.label), (fixed(bit(), True), next_seen, seen_label)
    return (
        watch,
        steer,
        count,
        play,
        counter(io.clk, io.rst, taken, beats, row_in, last_in),
        counter(io.clk, io.rst, beat_read, beats, row_out, last_out),
        ram(
            io.clk,
            capacity << row_bits,
            write=keep,
            write_address=write_address,
            write_data=sample.data,
            read=reading,
            read_address=read_address,
            read_data=beat.data,
        ),
        [
            ram(
                io.clk,
                1 << len(number),
                write=keep,
                write_address=io.memory_count,
                write_data=sample.tags.label,
                read=read,
                read_address=address,
                read_data=label,
            )
            for read, address, label in readers
        ],
        probes(row_in=row_in, row_out=row_out, playing=playing, number=number, learn=learn),
    )
