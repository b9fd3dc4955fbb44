"""A queue that passes on only complete samples."""

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses.layout import FIRST, KEEP, LEARN
from mark1_hdl.layers.frame_ends import frame_ends
from mark1_hdl.parts.delay import register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.select import mux
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Logic,
    Reset,
    below,
    bit,
    bundle_like,
    fixed,
    like,
    only_if,
    word,
)
from mark1_hdl.parts.wiring import pack, split
from mark1_hdl.ports import CorePorts, Tags

SLACK = 2
"""Slots kept free, since `room` is a register and so reacts one beat late."""
LATENCY = 4
"""Clocks from a sample's last beat until its first slot is known to be free."""


def queue_depth(machine: Machine) -> int:
    return 1 << (machine.port_beats + LATENCY + SLACK - 1).bit_length()


class Intake(Bundle):
    """A bus will `put` beats while there is `room`, and then `commit` or `discard` them."""

    def __init__(self, machine: Machine) -> None:
        learns = machine.learns
        self.room = bit("the queue can take a beat")
        self.lasting_room = bit("it will still have room in the next clock")
        self.put = bit("1: store this beat")
        self.commit = bit("1: the sample is complete; may come with its last beat")
        self.discard = bit("1: drop the beats since the last commit")
        self.dropped = bit("a damaged sample or frame was dropped")
        self.bad_label = only_if(learns, bit("with commit: the label is not a class"))
        self.busy = only_if(
            machine.has_commands, bit("a command is under way, and holds samples back")
        )
        self.delayed = fixed(bit("the bus has taken data that it has not put yet"))
        self.earlier_data = fixed(bit("the bus still holds data that came before the command"))
        self.data = word(machine.port_lanes * machine.sensor_format.bits, "the beat's inputs")
        self.label = only_if(learns, word(8, "the label; taken with the first beat"))
        flags = f"1: learn, 2: {'first' if machine.frames else 'keep'}; taken with the first beat"
        self.flags = only_if(machine.takes_flags, word(2, flags))
        self.due = bit("with commit: it will have a result") if machine.frames else self.commit


@block
def tag_holder(
    clk: Bit, classes: int, intake: Intake, first: Bit, learning: Bit, tags: Tags
) -> Logic:
    """Repeats the first beat's label and flags on the others, as the core needs."""
    given, held = bundle_like(tags), bundle_like(tags)
    allowed = like(intake.flags, "")
    is_bad, was_bad, bad = bit(), bit(), bit()
    without_label = 0 if tags.first.is_fixed else FIRST

    @always_comb
    def check_label() -> None:
        """A sample with an invalid label is classified, and not learned or stored."""
        allowed.next = intake.flags if intake.label < classes else intake.flags & without_label

    @always_comb
    def decode() -> None:
        given.label.next = wrapped(intake.label)
        given.learn.next = allowed[LEARN.bit_length() - 1] and learning
        given.keep.next = allowed[KEEP.bit_length() - 1]
        given.first.next = intake.flags[FIRST.bit_length() - 1]
        is_bad.next = allowed != intake.flags

    @always_comb
    def report() -> None:
        intake.bad_label.next = intake.commit and bad

    return (
        check_label,
        decode,
        mux(first, [given, is_bad], [held, was_bad], [tags, bad]),
        register(clk, intake.put, [tags, bad], [held, was_bad]),
        report,
        probes(held=held),
    )


@block
def results_due(machine: Machine, rst: Reset, core: CorePorts, intake: Intake, first: Bit) -> Logic:
    """Marks the time steps that complete a frame, and so will have a result. A bus must know that
    as they arrive, before the core does."""
    assert machine.frames
    held, latest, begins = bit(), bit(), bit("a recording begins")

    @always_comb
    def watch() -> None:
        begins.next = core.rst or (intake.commit and latest)

    return (
        watch,
        register(core.clk, intake.put, first, held),
        mux(intake.put, first, held, latest),
        frame_ends(core.clk, rst, machine.frames, intake.commit, begins, bit(), intake.due),
    )


@module
def sample_queue(
    machine: Machine,
    rst: Reset,
    core: CorePorts,
    intake: Intake,
    learning: Bit,
    busy: Bit,
    drained: Bit,
) -> Logic:
    """The sample queue: a ring buffer that holds each sample until all of it has arrived, so that
    a damaged one never reaches the core.

    During a command, `released` stops behind the samples that came before the command. So those
    reach the core first, and later ones wait. The core's reset empties the queue, except for a
    sample that is still arriving.

    rst: resets the whole queue
    core_rst: drops the whole samples that wait
    """
    clk, sample = core.clk, core.sample
    head = below(queue_depth(machine), "the next slot to fill")
    committed = like(head, "the end of the last whole sample")
    released = like(head, "the end of the samples that may leave")
    tail, next_head, used = like(head, "the next beat to leave"), like(head, ""), like(head, "")
    first, waiting, fetch = bit("the next beat begins a sample", reset=True), bit(), bit()
    depth, entry_tags = 1 << len(head), bundle_like(sample.tags)
    entering = [intake.data, *entry_tags.present]
    entry, fetched = (word(sum(map(len, entering))) for _ in range(2))

    @always_comb
    def watch() -> None:
        next_head.next = head + 1 if intake.put else head
        used.next = head - tail
        waiting.next = tail != released

    @always_comb
    def steer() -> None:
        fetch.next = waiting and (sample.ready or not sample.valid)
        drained.next = not (waiting or sample.valid or intake.earlier_data)

    @always_seq(clk.posedge, rst)
    def fill() -> None:
        head.next = committed if intake.discard else next_head
        if intake.commit:
            committed.next = next_head
        first.next = intake.commit or intake.discard or (first and not intake.put)
        intake.room.next = used < depth - SLACK
        intake.lasting_room.next = used < depth - SLACK - 1

    @always_seq(clk.posedge, rst)
    def empty() -> None:
        if core.rst or not busy or intake.earlier_data:
            released.next = committed
        if core.rst:
            tail.next = committed
        elif fetch:
            tail.next = tail + 1
        sample.valid.next = not core.rst and (waiting or (sample.valid and not sample.ready))

    return (
        watch,
        steer,
        fill,
        empty,
        tag_holder(clk, machine.classes, intake, first, learning, entry_tags)
        if entering[1:]
        else [],
        results_due(machine, rst, core, intake, entry_tags.first) if machine.frames else [],
        pack(entering, entry),
        ram(
            clk,
            depth,
            write=intake.put,
            write_address=head,
            write_data=entry,
            read=fetch,
            read_address=tail,
            read_data=fetched,
        ),
        split(fetched, [sample.data, *sample.tags.present]),
        probes(head=head, committed=committed, released=released, tail=tail, first=first),
        probes(rst=rst, intake=intake, entry_tags=entry_tags),
    )
