"""Stands between a core and its ports, and lends the core to a rule's program for each run."""

from collections.abc import Callable

from myhdl import Signal, always, always_comb, always_seq, block, enum

from mark1_golden import Machine
from mark1_hdl.parts.signals import Bundle, Logic, below, bit, like
from mark1_hdl.trainer.sample_memory import sample_memory

Program = Callable[[Machine, Bundle, Bundle], Logic]
"""A block of (machine, io, run)."""

State = enum("IDLE", "DRAIN", "RUN", "SETTLE", "DONE")

MOST_IN_FLIGHT = 255
"""More than any core holds. Nor can there be more than are stored, as passes never overlap."""


def inner_ports(machine: Machine, io: Bundle) -> Bundle:
    """The ports of the core behind the trainer. Those that the trainer leaves alone are shared."""
    own = [name for name in vars(io) if name.startswith(("sample_", "weight_"))]
    own = [name for name in own if name not in ("weight_rdata", "weight_vector")]
    own += ["result_valid", "result_ready"]
    if not machine.learns_from_stream:  # then the program does the counting
        own += ["update_count", "saturation_count"]
    return io.replace(**{name: like(getattr(io, name)) for name in own})


def run_signals(machine: Machine, io: Bundle) -> Bundle:
    """What a program sees and does."""
    number = below(machine.memory)
    return Bundle(
        start=bit(),
        last_epoch=bit(),
        epoch_over=bit(),  # from the program, with `learned` if that epoch converged
        learned=bit(),
        finished=bit(),
        # Asks for a sample to go through the core. `seen` is each result, and its `number` and
        # `label` are right for an ordered pass that began with `rewind`.
        feed=Bundle(valid=bit(), ready=bit(), number=number, learn=bit()),
        in_flight=below(min(machine.memory, MOST_IN_FLIGHT) + 1),
        idle=bit(),
        rewind=bit(),
        seen=Bundle(
            valid=bit(),
            updated=bit(),
            answer=like(io.result_class),
            sums=like(io.result_sums),
            number=like(number),
            label=like(io.sample_label),
        ),
        # Looks at one row of a sample, which then shows in `beat`.
        peek=Bundle(number=like(number), row=below(machine.beats)),
        beat=Bundle(
            valid=bit(),
            ready=bit(),
            data=like(io.sample_data),
            label=like(io.sample_label),
            learn=bit(),
        ),
        # The core's weight port.
        access=Bundle(
            valid=bit(),
            ready=bit(),
            write=bit(),
            unit=like(io.weight_unit),
            index=like(io.weight_index),
            wdata=like(io.weight_wdata),
        ),
    )


@block
def trainer(machine: Machine, io: Bundle, core: Bundle, program: Program) -> Logic:
    """Before and after a run it reads a weight, since that waits for all earlier work to end."""
    run, state = run_signals(machine, io), Signal(State.IDLE)
    feed, beat, seen, access = run.feed, run.beat, run.seen, run.access
    running, flushing, worth_it, next_seen = bit(), bit(), bit(), like(seen.number)

    @always_comb
    def decode() -> None:
        running.next = state == State.RUN
        flushing.next = state == State.DRAIN or state == State.SETTLE
        io.train_ready.next = state == State.DONE
        worth_it.next = io.memory_count != 0 and io.train_epochs != 0
        run.idle.next = run.in_flight == 0

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        run.start.next = False
        run.last_epoch.next = io.epoch_count + 1 == io.train_epochs
        if state == State.IDLE:
            if io.train_valid and not io.weight_valid:
                state.next = State.DRAIN
                io.epoch_count.next = 0
                io.train_converged.next = False
        elif state == State.DRAIN:
            if core.weight_ready:
                run.start.next = worth_it
                state.next = State.RUN if worth_it else State.DONE
        elif state == State.RUN:
            if run.epoch_over:
                io.epoch_count.next = io.epoch_count + 1
                io.train_converged.next = run.learned
            if run.finished:
                state.next = State.SETTLE
        elif state == State.SETTLE:
            if core.weight_ready:
                state.next = State.DONE
        else:
            state.next = State.IDLE

    @always_comb
    def into_core() -> None:
        core.sample_valid.next = beat.valid if running else io.sample_valid
        core.sample_data.next = beat.data if running else io.sample_data
        core.sample_label.next = beat.label if running else io.sample_label
        core.sample_learn.next = beat.learn if running else io.sample_learn
        core.result_ready.next = running or io.result_ready
        core.weight_valid.next = access.valid if running else flushing or io.weight_valid
        core.weight_write.next = access.write if running else io.weight_write and not flushing
        core.weight_unit.next = access.unit if running else io.weight_unit
        core.weight_index.next = access.index if running else io.weight_index
        core.weight_wdata.next = access.wdata if running else io.weight_wdata

    @always_comb
    def out_of_core() -> None:
        io.sample_ready.next = core.sample_ready and not running
        io.result_valid.next = core.result_valid and not running
        io.trace_result.next = core.result_valid and running
        io.weight_ready.next = core.weight_ready and not (running or flushing)
        access.ready.next = core.weight_ready and running
        beat.ready.next = core.sample_ready

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        seen.valid.next = io.trace_result
        if (feed.valid and feed.ready) != seen.valid:
            run.in_flight.next = run.in_flight - 1 if seen.valid else run.in_flight + 1
        if run.rewind:
            next_seen.next = 0
        elif io.trace_result:
            next_seen.next = next_seen + 1

    @always(io.clk.posedge)
    def show() -> None:
        seen.updated.next = io.result_updated
        seen.answer.next = io.result_class
        seen.sums.next = io.result_sums
        seen.number.next = next_seen

    return (
        decode,
        sequence,
        into_core,
        out_of_core,
        follow,
        show,
        sample_memory(machine, io, feed, run.peek, beat, seen, next_seen),
        program(machine, io, run),
    )
