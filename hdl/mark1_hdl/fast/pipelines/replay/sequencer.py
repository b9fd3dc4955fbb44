"""Keeps a pipelined perceptron exact, by replay."""

from myhdl import always_comb, always_seq

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.beats import Beat
from mark1_hdl.fast.pipelines.replay.sample_buffer import Ring
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Bit, Logic, below, bit, like, only_if


@module
def sequencer(context: Context, ring: Ring, update: Bit, beat: Beat) -> Logic:
    """The sequencer: chooses the beat to fetch in each clock, and keeps the pipeline exact.

    Beats leave the sample buffer for the accumulators on the guess that no update is coming. When
    a sample turns out wrong, all that is in flight behind it is dropped, and the read pointer goes
    back to that sample. It passes once more, through the update units, and the dropped samples
    follow it and meet the new weights.
    """
    clock, control, flow = context.clock, context.control, context.flow
    decided, access, restoring = flow.decided, flow.access, flow.restoring
    beats, pause_clocks = context.pipeline.beats, context.pipeline.pause
    next_slot, next_row = like(ring.tail, "where the next beat is"), below(beats)
    row, at_end = below(beats, "the row of the beat that is chosen now"), bit()
    pause = below(pause_clocks + 1, "clocks to wait until the new weights can be read")
    updating = only_if(beats > 1, like(update, "an update's later beats are being fetched"))
    summing = bit("a beat is being fetched for its sum")

    @always_comb
    def rewind() -> None:
        ring.read.next = ring.tail if decided.update else next_slot
        row.next = 0 if decided.update else next_row
        update.next = decided.update or updating

    @always_comb
    def choose() -> None:
        summing.next = not update and pause == 0 and next_slot != ring.head
        at_end.next = row == beats - 1
        flow.read_row.next = access.row if access.reading else row
        access.idle.next = ring.tail == ring.head and not restoring and control.accepting

    @always_comb
    def report() -> None:
        flow.issued_last.next = summing and at_end

    @always_seq(clock.clk.posedge, clock.rst)
    def move_on() -> None:
        if clock.advance:
            if update or summing:
                next_slot.next = (
                    ring.tail if flow.issued_last and control.repeat_sample else ring.read + 1
                )
            if update or summing or restoring:
                next_row.next = 0 if at_end else row + 1
            updating.next = update and not at_end
            restoring.next = restoring and not at_end
            if (update or restoring) and at_end:
                pause.next = pause_clocks
            elif pause != 0:
                pause.next = pause - 1
            if (update and at_end) or (
                decided.valid and not decided.update and not control.hold_sample
            ):
                ring.tail.next = ring.tail + beats

    return (
        rewind,
        choose,
        report,
        move_on,
        flag_delay(clock, [summing, restoring], [beat.valid, beat.restore], 1),
        delay(clock, flow.read_row, beat.row, 1),
        probes(next_slot=next_slot, next_row=next_row, pause=pause),
        probes(updating=updating, summing=summing),
    )
