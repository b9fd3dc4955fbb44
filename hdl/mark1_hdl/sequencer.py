"""Keeps a pipelined perceptron exact, by replay.

Beats leave the sample buffer for the accumulators on the guess that no update is coming. When a
sample turns out wrong, all that is in flight behind it is dropped, and the read pointer goes back
to that sample. It passes once more, through the update units, and the dropped samples follow it
and meet the new weights.
"""

from myhdl import always_comb, always_seq, block

from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, below, bit, like
from mark1_hdl.parts.wiring import wire
from mark1_hdl.schedule import Schedule


@block
def sequencer(
    clock: Clock,
    schedule: Schedule,
    ring: Bundle,
    flow: Bundle,
    update: Sig,
    beat: Bundle,
) -> Logic:
    """Chooses a beat each clock, and says in `beat` what it is for once it has been fetched.

    `update` is high while it chooses the beats of an update.
    `decided.valid` ends the oldest sample, and `decided.update` with it asks for its update.
    Between samples the weight port may borrow `read_row`.

    A rule may have a lone sample summed many times: `replay.again` sends it round once more as it
    has `replay.passed`, and `replay.unfinished` keeps it in the buffer.
    """
    decided, access, replay, read_row = flow.decided, flow.access, flow.replay, flow.read_row
    beats, last, pause_clocks = schedule.beats, schedule.beats - 1, schedule.pause
    issue, row, now = like(ring.tail), below(beats), below(beats)
    pause, updating, restoring = below(pause_clocks + 1), bit(), bit(beats > 1)
    summing, at_end = bit(), bit()

    @always_comb
    def rewind() -> None:
        ring.read.next = ring.tail if decided.update else issue
        now.next = 0 if decided.update else row
        update.next = decided.update or updating

    @always_comb
    def choose() -> None:
        summing.next = not update and pause == 0 and issue != ring.head
        at_end.next = now == last
        read_row.next = access.row if access.reading else now
        access.quiet.next = ring.tail == ring.head and not (restoring or access.barred)

    @always_comb
    def report() -> None:
        replay.passed.next = summing and at_end

    @always_seq(clock.clk.posedge, clock.rst)
    def move_on() -> None:
        if clock.advance:
            if update or summing:
                issue.next = ring.tail if replay.passed and replay.again else ring.read + 1
            if update or summing or restoring:
                row.next = 0 if at_end else now + 1
            updating.next = update and not at_end
            restoring.next = restoring and not at_end
            if (update or restoring) and at_end:
                pause.next = pause_clocks
            elif pause != 0:
                pause.next = pause - 1
            if (update and at_end) or (decided.valid and not (decided.update or replay.unfinished)):
                ring.tail.next = ring.tail + beats

    return (
        rewind,
        choose,
        report,
        move_on,
        wire(restoring, ring.restoring),
        flag_delay(clock, summing, beat.valid, 1),
        flag_delay(clock, restoring, beat.restore, 1),
        delay(clock, read_row, beat.row, 1),
    )
