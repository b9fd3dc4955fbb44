"""The pocket rule with ratchet: a trainer's program around the classic core.

It lets only as many samples into the core as cannot overrun the next trial, so the pipeline stays
full and the trial still sees the very weights that earned it.
"""

from myhdl import Signal, always_comb, always_seq, block, enum

from mark1_golden import Machine
from mark1_golden.rules.pocket import FEW
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.signals import Bundle, Logic, below, bit, like
from mark1_hdl.parts.wiring import field, tie
from mark1_hdl.trainer.cursor import cursor, cursor_signals
from mark1_hdl.trainer.epochs import epochs
from mark1_hdl.trainer.walk import walk

State = enum("IDLE", "LEARN", "TRY", "POCKET", "UNPOCKET")


@block
def pocket(machine: Machine, io: Bundle, access: Bundle) -> Logic:
    """Takes the weights that `access` reads, and gives them to its writes in the same order."""
    size = machine.units * (machine.inputs + 1)
    place, at_end, keep, weight = below(size), bit(), bit(), like(access.wdata)

    @always_comb
    def watch() -> None:
        keep.next = access.ready and not access.write

    return (
        watch,
        counter(io.clk, io.rst, access.ready, size, place, at_end),
        field(io.weight_rdata, 0, len(weight), weight),
        ram(io.clk, size, keep, place, weight, True, place, access.wdata),
    )


@block
def pocket_program(machine: Machine, io: Bundle, run: Bundle) -> Logic:
    feed, seen, access, state = run.feed, run.seen, run.access, Signal(State.IDLE)
    order, trial = cursor_signals(feed.number), cursor_signals(feed.number)
    # A streak spans less than two epochs, since a clean one ends the run.
    streak, pocket_streak, room = (below(2 * machine.memory + 2) for _ in range(3))
    correct, to_beat = below(machine.memory + 2), below(machine.memory + 2)
    tried, due, allowed, busy, over, walked = (bit() for _ in range(6))

    @always_comb
    def watch() -> None:
        epoch_done = run.idle and not (order.start or order.busy)
        few = io.memory_count <= FEW
        due.next = (streak > pocket_streak or epoch_done or few or to_beat == 0) and not tried
        room.next = 0 if few else pocket_streak if tried else pocket_streak - streak

    @always_comb
    def allow() -> None:
        allowed.next = state == State.LEARN and not due and run.in_flight <= room
        busy.next = state != State.LEARN or due

    @always_comb
    def steer() -> None:
        feed.valid.next = trial.valid or (order.valid and allowed)
        feed.number.next = trial.number if trial.valid else order.number
        feed.learn.next = not trial.valid
        order.ready.next = feed.ready and allowed
        trial.ready.next = feed.ready
        run.rewind.next = trial.start
        access.valid.next = state == State.POCKET or state == State.UNPOCKET
        access.write.next = state == State.UNPOCKET

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        trial.start.next = False
        run.finished.next = False
        if state == State.IDLE:
            streak.next = 0
            pocket_streak.next = 0
            to_beat.next = 0
            tried.next = False
            if run.start:
                state.next = State.LEARN
        elif state == State.LEARN:
            if seen.valid:
                streak.next = 0 if seen.updated else streak + 1
                tried.next = tried and not seen.updated
            if due:
                trial.start.next = True
                state.next = State.TRY
            elif over:
                run.finished.next = io.train_converged
                state.next = State.IDLE if io.train_converged else State.UNPOCKET
        elif state == State.TRY:
            if trial.start:
                correct.next = 0
            elif seen.valid and seen.answer == seen.label:
                correct.next = correct + 1
            elif run.idle and not trial.busy:
                tried.next = True
                state.next = State.POCKET if correct >= to_beat else State.LEARN
        elif state == State.POCKET:
            if streak > pocket_streak:
                pocket_streak.next = streak
            to_beat.next = correct + 1
            if walked:
                state.next = State.LEARN
        else:
            if walked:
                run.finished.next = True
                state.next = State.IDLE

    return (
        watch,
        allow,
        steer,
        sequence,
        epochs(machine, io, run, order, busy, over),
        cursor(io, trial),
        walk(machine, io, access, walked),
        pocket(machine, io, access),
        tie(io.clk, list(vars(run.peek).values())),
    )
