"""The epoch sequencer: pass after pass of learning, until one changes nothing or none is left."""

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Bit, Logic, below, bit, fixed
from mark1_hdl.parts.wiring import tie_low
from mark1_hdl.ports import CorePorts
from mark1_hdl.trainer.cursor import Pass, cursor
from mark1_hdl.trainer.run import Run


@module
def epochs(machine: Machine, io: CorePorts, run: Run, order: Pass, hold: Bit, over: Bit) -> Logic:
    """The epoch sequencer: offers the samples' numbers pass after pass, until the limit is reached
    or, for a rule that stops early, until a pass updates nothing.

    hold: 1: do not end the epoch yet
    over: high for one clock after the last epoch
    """
    stops_early, converges = machine.rule.stops_early, machine.rule.converges
    active, updated, ending, is_last = bit(), bit("a sample of this epoch updated"), bit(), bit()
    stale = below(machine.delay + 1, "how many more results use weights from before an update")
    not_converged = bit("this result updated, or came from stale weights")

    @always_comb
    def watch() -> None:
        not_converged.next = run.seen.updated or stale != 0
        ending.next = active and run.idle and not (order.start or order.busy or hold)
        is_last.next = run.last_epoch or (stops_early and not updated)

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        order.start.next = run.start or (ending and not is_last)
        over.next = ending and is_last
        active.next = run.start or (active and not (ending and is_last))
        updated.next = not order.start and (updated or (run.seen.valid and not_converged))
        if run.start:
            stale.next = 0
        elif run.seen.valid and run.seen.updated:
            stale.next = machine.delay
        elif run.seen.valid and stale != 0:
            stale.next = stale - 1

    @always_comb
    def report() -> None:
        run.epoch_over.next = ending
        run.learned.next = converges and not updated

    seed = machine.seed if machine.shuffles else None
    published = probes(active=active, updated=updated, stale=stale, over=over)
    return cursor(io, order, seed, run.start), watch, sequence, report, published


@block
def plain_epochs(machine: Machine, io: CorePorts, run: Run) -> Logic:
    """The program of a rule that learns from a stream: every sample, epoch after epoch."""
    order, access = Pass(run.feed.number), run.access

    @always_comb
    def connect() -> None:
        run.feed.valid.next = order.valid
        run.feed.number.next = order.number
        run.feed.learn.next = True
        order.ready.next = run.feed.ready

    requests = [access.valid, access.write, access.unit, access.index, access.wdata]
    return (
        epochs(machine, io, run, order, fixed(bit()), run.finished),
        connect,
        tie_low([run.rewind, run.peek, requests]),
    )
