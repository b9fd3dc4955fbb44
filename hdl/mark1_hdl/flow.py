"""How samples move through a learning core: straight through, or by buffer and replay."""

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, below, bit, like, word
from mark1_hdl.parts.wiring import wire
from mark1_hdl.sample_buffer import ring_signals, sample_buffer
from mark1_hdl.schedule import Schedule
from mark1_hdl.sequencer import sequencer


def flow_signals(machine: Machine, io: Bundle, always_update: bool = False) -> Bundle:
    """What the output units need to know of the beat at each point of the pipeline.

    A rule may put signals in place of the constants here, and of `counted`, the update passes that
    count as updates. With `always_update`, every sample that learns takes an update pass.
    """
    write = Bundle(due=bit(), update=bit(), restore=bit(), first=bit(), row=below(machine.beats))
    return Bundle(
        always_update=always_update,
        replay=Bundle(passed=bit(), again=False, unfinished=False),
        read_row=below(machine.beats),
        data=like(io.sample_data),
        learning=bit(),
        wrong=word(machine.units),
        adding=Bundle(valid=bit(), first=bit()),
        judged=Bundle(taken=bit(), label=like(io.sample_label), learn=bit()),
        decided=Bundle(valid=bit(), update=bit()),
        write=write,
        counted=write,
        access=Bundle(barred=False, quiet=bit(), reading=bit(), row=below(machine.beats)),
    )


@block
def direct_flow(clock: Clock, io: Bundle, flow: Bundle) -> Logic:
    """The textbook machine: a sample is summed, judged and learned in the clock that takes it."""
    judged, write = flow.judged, flow.write
    valid = bit()

    @always_comb
    def admit() -> None:
        io.sample_ready.next = clock.advance and not io.weight_valid
        valid.next = io.sample_valid and not io.weight_valid
        flow.access.quiet.next = True
        flow.data.next = io.sample_data
        judged.label.next = io.sample_label
        judged.learn.next = io.sample_learn

    @always_comb
    def judge() -> None:
        judged.taken.next = valid and clock.advance
        write.due.next = valid and flow.wrong != 0
        write.first.next = True

    return (
        admit,
        judge,
        wire(write.due, write.update),
        flag_delay(clock, valid, flow.decided.valid, 1),
        flag_delay(clock, write.update, flow.decided.update, 1),
    )


@block
def replay_flow(
    clock: Clock, machine: Machine, schedule: Schedule, io: Bundle, flow: Bundle
) -> Logic:
    """The sample buffer, the sequencer, and the tags that travel beside each beat."""
    adding, judged, decided, write = flow.adding, flow.judged, flow.decided, flow.write
    ring = ring_signals(schedule)
    beat = Bundle(valid=bit(), restore=bit(), row=like(write.row))
    beat = beat.replace(data=flow.data, label=like(judged.label), learn=flow.learning)
    update, first, ending, summed, mistaken = (bit() for _ in range(5))
    last = machine.beats - 1

    @always_comb
    def tag() -> None:
        first.next = beat.row == 0
        ending.next = beat.valid and beat.row == last

    @always_comb
    def judge() -> None:
        judged.taken.next = summed and clock.advance and not decided.update
        mistaken.next = summed and (flow.wrong != 0 or (flow.always_update and judged.learn))

    to_sum, to_write = schedule.sum_stages, schedule.step_stages
    to_adding = to_sum - schedule.total_stages
    return (
        sample_buffer(clock, machine, schedule, io, ring, beat),
        sequencer(clock, schedule, ring, flow, update, beat),
        tag,
        flag_delay(clock, beat.valid, adding.valid, to_adding),
        delay(clock, first, adding.first, to_adding),
        flag_delay(clock, ending, summed, to_sum, flush=decided.update),
        delay(clock, beat.label, judged.label, to_sum),
        delay(clock, beat.learn, judged.learn, to_sum),
        judge,
        flag_delay(clock, summed, decided.valid, 1, flush=decided.update),
        flag_delay(clock, mistaken, decided.update, 1, flush=decided.update),
        flag_delay(clock, update, write.due, to_write),
        flag_delay(clock, write.due, write.update, 1),
        flag_delay(clock, beat.restore, write.restore, to_write),
        delay(clock, first, write.first, to_write),
        delay(clock, beat.row, write.row, to_write),
    )
