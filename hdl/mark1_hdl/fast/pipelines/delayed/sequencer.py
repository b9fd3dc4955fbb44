"""Pairs each sample that enters with the one whose update is due."""

from myhdl import always_comb, always_seq

from mark1_hdl.fast.pipelines.delayed.timing import DelayedTiming
from mark1_hdl.fast.pipelines.flow import Control, Flow
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Bit, Bundle, Clock, Logic, below, bit, fixed
from mark1_hdl.ports import CorePorts


class Issue(Bundle):
    """What begins in this clock."""

    def __init__(self, beats: int) -> None:
        self.summing = bit("a beat enters, to be summed")
        self.retiring = bit("a beat of the oldest pending sample is fetched, for its update")
        self.row = below(beats, "the row of weights that goes with both")
        self.at_end: Bit = bit("that is a sample's last row")


@module
def delay_sequencer(
    clock: Clock, pipeline: DelayedTiming, io: CorePorts, control: Control, flow: Flow, issue: Issue
) -> Logic:
    """The sequencer of the delayed pipeline. It counts the samples whose updates are pending. Once
    there are as many as the delay, each sample that enters retires the oldest.

    A weight access closes the sample port between two samples. When the last decision is in, the
    pending samples are retired one after another, with none entering.
    """
    sample, restoring, delay, rest = io.sample, flow.restoring, pipeline.delay, pipeline.rest
    drain = pipeline.drain
    pending = below(delay + 1, "samples that have entered and have not been retired")
    is_full, flushing = bit("there are as many of them as the delay"), bit("a flush is under way")
    is_open, between_samples = bit("the sample port is open"), bit()
    rested = bit("the decision that the next sample needs is in", reset=True)
    rested = rested if rest else fixed(rested, True)
    busy = below(drain + 1, "clocks until the last beat's decision and update are both stored")
    moving, counting = bit("a row is begun in this clock"), bit()

    @always_comb
    def offer_room() -> None:
        sample.ready.next = clock.advance and is_open and rested and control.accepting
        issue.summing.next = sample.valid and is_open and rested and control.accepting
        flow.access.idle.next = pending == 0 and busy == 0 and not restoring and control.accepting

    @always_comb
    def pair() -> None:
        issue.retiring.next = (issue.summing and is_full) or flushing
        moving.next = issue.summing or flushing

    @always_comb
    def follow_rows() -> None:
        counting.next = clock.advance and (moving or restoring)
        if clock.advance and issue.summing:
            between_samples.next = issue.at_end
        else:
            between_samples.next = issue.row == 0

    @always_seq(clock.clk.posedge, clock.rst)
    def sequence() -> None:
        is_open.next = not (io.weight.valid and between_samples) and not flushing and not restoring
        if clock.advance:
            restoring.next = restoring and not issue.at_end
            if moving:
                busy.next = drain
            elif busy != 0:
                busy.next = busy - 1
            rested.next = not (issue.summing and issue.at_end) and (
                rested or busy <= drain - rest + 1
            )
            if flushing:
                if issue.at_end:
                    pending.next = pending - 1
                    is_full.next = False
                    flushing.next = pending != 1
            elif issue.summing:
                if issue.at_end and not is_full:
                    pending.next = pending + 1
                    is_full.next = pending == delay - 1
            else:
                flushing.next = io.weight.valid and not is_open and busy == 0 and pending != 0

    return (
        offer_room,
        pair,
        follow_rows,
        counter(clock.clk, clock.rst, counting, pipeline.beats, issue.row, issue.at_end),
        sequence,
        probes(pending=pending, is_full=is_full, flushing=flushing, is_open=is_open, busy=busy),
        probes(rested=rested),
    )
