"""The on-chip trainer, which drives the core in place of the outside ports during a run."""

import copy

from myhdl import Signal, always, always_comb, always_seq, enum

from mark1_golden import Machine
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.select import mux
from mark1_hdl.parts.signals import Logic, Wires, bit, like
from mark1_hdl.ports import CorePorts, Samples, WeightAccess
from mark1_hdl.trainer.run import Program, Run, access_to_core, stream_to_core
from mark1_hdl.trainer.sample_memory import sample_memory

State = enum("IDLE", "DRAIN", "RUN", "SETTLE", "DONE")


def inner_ports(machine: Machine, io: CorePorts) -> CorePorts:
    """The ports of the core behind the trainer. Those that the trainer leaves alone are shared."""
    core = copy.copy(io)
    core.sample, core.weight = stream_to_core(io.sample), access_to_core(io.weight)
    core.result = copy.copy(io.result)
    core.result.valid, core.result.ready = like(io.result.valid), like(io.result.ready)
    if not machine.rule.LEARNS_FROM_STREAM:  # Then the program does the counting.
        core.update_count, core.saturation_count = like(io.update_count), like(io.saturation_count)
    return core


@module
def trainer(machine: Machine, program: Program, io: CorePorts, core: CorePorts) -> Logic:
    """The on-chip trainer: stores samples, and in a run plays them to the core epoch after epoch.

    Between runs the ports pass straight through to the core. Before and after a run it reads a
    weight, because a weight access waits for all earlier work to end.
    """
    run, state = Run(machine, io), Signal(State.IDLE)
    feed, beat, seen, access = run.feed, run.beat, run.seen, run.access
    running, flushing, has_work = bit(), bit(), bit()
    next_seen = like(seen.number, "the sample whose result comes next")

    @always_comb
    def decode() -> None:
        running.next = state == State.RUN
        flushing.next = state == State.DRAIN or state == State.SETTLE
        io.train.ready.next = state == State.DONE
        has_work.next = io.memory_count != 0 and io.train.epochs != 0
        run.idle.next = run.in_flight == 0

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        run.start.next = False
        run.last_epoch.next = io.epoch_count + 1 == io.train.epochs
        if state == State.IDLE:
            if io.train.valid and not io.weight.valid:
                state.next = State.DRAIN
                io.epoch_count.next = 0
                io.train.converged.next = False
        elif state == State.DRAIN:
            if core.weight.ready:
                run.start.next = has_work
                state.next = State.RUN if has_work else State.DONE
        elif state == State.RUN:
            if run.epoch_over:
                io.epoch_count.next = io.epoch_count + 1
                io.train.converged.next = run.learned
            if run.finished:
                state.next = State.SETTLE
        elif state == State.SETTLE:
            if core.weight.ready:
                state.next = State.DONE
        else:
            state.next = State.IDLE

    @always_comb
    def into_core() -> None:
        core.result.ready.next = running or io.result.ready
        core.weight.valid.next = access.valid if running else flushing or io.weight.valid
        core.weight.write.next = access.write if running else io.weight.write and not flushing

    @always_comb
    def out_of_core() -> None:
        io.sample.ready.next = core.sample.ready and not running
        io.result.valid.next = core.result.valid and not running
        io.trace_result.next = core.result.valid and running
        io.weight.ready.next = core.weight.ready and not (running or flushing)
        access.ready.next = core.weight.ready and running
        beat.ready.next = core.sample.ready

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
        seen.updated.next = io.result.updated
        seen.answer.next = io.result.class_
        seen.sums.next = io.result.sums
        seen.number.next = next_seen

    def requests(sample: Samples, weight: WeightAccess) -> Wires:
        return sample.valid, sample.data, sample.tags, weight.unit, weight.index, weight.wdata

    from_run, from_ports = requests(beat, access), requests(io.sample, io.weight)
    return (
        decode,
        sequence,
        mux(running, from_run, from_ports, requests(core.sample, core.weight)),
        into_core,
        out_of_core,
        follow,
        show,
        sample_memory(machine, io, feed, run.peek, beat, next_seen, seen.label),
        program(machine, io, run),
        probes(io=io, core=core, run=run, state=state, states=State, next_seen=next_seen),
    )
