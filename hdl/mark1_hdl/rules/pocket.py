"""The pocket rule with ratchet: a trainer's program around the classic core."""

from myhdl import Signal, always_comb, always_seq, block, enum

from mark1_golden import Machine
from mark1_golden.rules.pocket import FEW
from mark1_hdl.fast.pipelines.pipeline import STEPS_AHEAD
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.signals import Logic, below, bit, fixed
from mark1_hdl.parts.wiring import tie_low
from mark1_hdl.ports import CorePorts, WeightAccess
from mark1_hdl.rules.circuit import RuleCircuit
from mark1_hdl.trainer.cursor import Pass, cursor
from mark1_hdl.trainer.epochs import epochs
from mark1_hdl.trainer.run import Run
from mark1_hdl.trainer.walk import walk

State = enum("IDLE", "LEARN", "TRY", "SAVE", "RESTORE")


@block
def pocket(machine: Machine, io: CorePorts, access: WeightAccess) -> Logic:
    """Takes the weights that `access` reads, and gives them to its writes in the same order."""
    size = machine.units * (machine.inputs + 1)
    place, at_end, save = below(size, "the weight's place in the pocket"), bit(), bit()

    @always_comb
    def watch() -> None:
        save.next = access.ready and not access.write

    return (
        watch,
        counter(io.clk, io.rst, access.ready, size, place, at_end),
        ram(
            io.clk,
            size,
            write=save,
            write_address=place,
            write_data=access.rdata,
            read=fixed(bit(), True),
            read_address=place,
            read_data=access.wdata,
        ),
    )


@module
def pocket_program(machine: Machine, io: CorePorts, run: Run) -> Logic:
    """The pocket rule with ratchet. The classic rule runs on, and when its weights have gone longer
    without an update than the pocket's did, they are tried on every sample. They go into the
    pocket if they get more right, and the run ends with the pocket's weights.

    Only as many samples enter the core as cannot overrun the next trial, so the pipeline stays full
    and the trial still sees the very weights that earned it.

    few: so few samples are stored that every new set of weights is tried
    allowed: the next sample may enter the core
    over: the last epoch has ended
    walked: every weight has been saved or restored
    """
    feed, seen, access, state = run.feed, run.seen, run.access, Signal(State.IDLE)
    order, trial = Pass(feed.number), Pass(feed.number)
    # A streak spans less than two epochs, since a clean one ends the run.
    streak = below(2 * machine.memory + 2, "samples since the last update")
    pocket_streak = below(2 * machine.memory + 2, "the streak that the pocket's weights had")
    room = below(2 * machine.memory + 2, "samples that may be in flight")
    correct = below(machine.memory + 2, "right answers in this trial")
    to_beat = below(machine.memory + 2, "the fewest that beat the pocket")
    tried, due = bit("the working weights have had their trial"), bit("a trial is due")
    epoch_done, few, allowed, busy, over, walked = (bit() for _ in range(6))

    @always_comb
    def measure() -> None:
        epoch_done.next = run.idle and not (order.start or order.busy)
        few.next = io.memory_count <= FEW

    @always_comb
    def watch() -> None:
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
        access.valid.next = state == State.SAVE or state == State.RESTORE
        access.write.next = state == State.RESTORE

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
                run.finished.next = io.train.converged
                state.next = State.IDLE if io.train.converged else State.RESTORE
        elif state == State.TRY:
            if trial.start:
                correct.next = 0
            elif seen.valid and seen.answer == seen.label:
                correct.next = correct + 1
            elif run.idle and not trial.busy:
                tried.next = True
                state.next = State.SAVE if correct >= to_beat else State.LEARN
        elif state == State.SAVE:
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
        measure,
        watch,
        allow,
        steer,
        sequence,
        epochs(machine, io, run, order, busy, over),
        cursor(io, trial),
        walk(machine, io, access, walked),
        pocket(machine, io, access),
        tie_low(run.peek),
        probes(state=state, states=State, streak=streak, pocket_streak=pocket_streak),
        probes(tried=tried, few=few, correct=correct, to_beat=to_beat),
    )


POCKET = RuleCircuit(needs=STEPS_AHEAD, program=pocket_program)
