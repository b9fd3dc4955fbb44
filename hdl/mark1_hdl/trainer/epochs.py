"""The epoch sequencer: pass after pass of learning, until one changes nothing or time is up."""

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.parts.signals import Bundle, Logic, Sig, bit
from mark1_hdl.trainer.cursor import cursor


@block
def epochs(machine: Machine, io: Bundle, run: Bundle, order: Bundle, wait: Sig, over: Sig) -> Logic:
    """Offers sample numbers on `order` from `run.start` on, and pulses `over` after the last epoch.

    An epoch does not end while `wait` is high.
    """
    stops_early = machine.learning.STOPS_EARLY
    active, updated, ending = bit(), bit(), bit()

    @always_comb
    def watch() -> None:
        ending.next = active and run.idle and not (order.start or order.busy or wait)

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        last = run.last_epoch or (stops_early and not updated)
        order.start.next = run.start or (ending and not last)
        over.next = ending and last
        active.next = run.start or (active and not (ending and last))
        updated.next = not order.start and (updated or (run.seen.valid and run.seen.updated))

    @always_comb
    def report() -> None:
        run.epoch_over.next = ending
        run.learned.next = not updated

    seed = machine.seed if machine.shuffles else None
    return cursor(io, order, seed, run.start), watch, sequence, report
