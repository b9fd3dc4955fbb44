"""The two ways through the delayed pipeline: a new beat's to its decision, and an old beat's to the
weights."""

from collections.abc import Sequence
from dataclasses import replace

from myhdl import always_comb, block

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.beats import Beat, beat_flags, padding
from mark1_hdl.fast.pipelines.delayed.queue import pending_queue
from mark1_hdl.fast.pipelines.delayed.sequencer import Issue, delay_sequencer
from mark1_hdl.fast.pipelines.delayed.timing import DelayedTiming
from mark1_hdl.fast.pipelines.flow import Decision, Direction, Flow, directions_in
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.pipeline_ram import PLAIN
from mark1_hdl.parts.signals import (
    Clock,
    Logic,
    bit,
    like,
    named_after,
    signals_in,
    word,
)
from mark1_hdl.parts.wiring import pack, split


@module
def delayed_pipeline(
    context: Context, decisions: Sequence[Decision], moves: Sequence[Direction]
) -> Logic:
    """The delayed pipeline's control. Each sample is summed once, and waits with its decision until
    a fixed number of samples have followed it. Its update then shares a read of the weights with
    the sample that is entering, so nothing is replayed and no clock is lost.
    """
    clock, io, flow = context.clock, context.io, context.flow
    machine, pipeline = context.machine, context.pipeline
    assert isinstance(pipeline, DelayedTiming)
    write, access, to_weights = flow.write, flow.access, pipeline.to_weights
    issue, beat, data = Issue(machine.beats), Beat(io.sample, flow), like(io.sample.data, "")
    late_row, summed = like(issue.row, ""), bit("a sample's sums are complete")
    first = like(write.first, "")

    @always_comb
    def choose_row() -> None:
        flow.read_row.next = (
            access.row if access.reading else issue.row if flow.restoring else late_row
        )

    return (
        delay_sequencer(clock, pipeline, io, context.control, flow, issue),
        padding(machine, issue.at_end, io.sample.data, data),
        flag_delay(clock, issue.summing, beat.valid, to_weights),
        delay(
            clock, [data, io.sample.tags], [beat.data, beat.tags], to_weights + pipeline.ram_stages
        ),
        delay(clock, issue.row, late_row, to_weights - 1),
        choose_row,
        delay(clock, flow.read_row, beat.row, 1),
        flag_delay(clock, flow.restoring, beat.restore, 1),
        beat_flags(context, beat, first, summed),
        pending_queue(
            clock,
            pipeline.delay * machine.beats,
            replace(pipeline.rams, in_block_ram=False),
            issue.summing,
            data,
            issue.retiring,
            flow.update_data,
        ),
        late_decisions(clock, pipeline, flow, issue, decisions, moves),
        flag_delay(clock, beat.restore, write.restore, pipeline.step_stages),
        delay(clock, [first, beat.row], [write.first, write.row], pipeline.step_stages),
        probes(issue=issue, beat=beat, late_row=late_row),
    )


@block
def late_decisions(
    clock: Clock,
    pipeline: DelayedTiming,
    flow: Flow,
    issue: Issue,
    decisions: Sequence[Decision],
    moves: Sequence[Direction],
) -> Logic:
    """Queues each decision, and turns it into moves when its sample is retired."""
    given, preparing = list(signals_in(moves)), flow.preparing
    wanted = directions_in(decisions)
    sinks = [preparing.update, *given]
    held, fetched, due = (
        [named_after(flag, suffix, like(flag)) for flag in sinks]
        for suffix in ("_held", "_fetched", "_due")
    )
    has_rate = pipeline.needs.sets_rate
    stored = [*held, flow.deciding.shift] if has_rate else held
    shift = like(flow.update_shift)
    loaded = [*fetched, shift] if has_rate else fetched
    entry, oldest = (word(sum(map(len, stored))) for _ in range(2))
    push, pop, retiring, first = bit(), bit(), bit(), like(preparing.first, "")

    @always_comb
    def mark_beat() -> None:
        pop.next = issue.retiring and issue.at_end
        first.next = issue.row == 0

    @always_comb
    def release() -> None:
        for i in range(len(due)):
            due[i].next = retiring and fetched[0] and fetched[i]

    return (
        delay(clock, wanted, held[1:], pipeline.decision_wait),
        flag_delay(clock, flow.decided, [push, held[0]], pipeline.decision_wait - 1),
        pack(stored, entry),
        mark_beat,
        pending_queue(clock, pipeline.delay, PLAIN, push, entry, pop, oldest),
        split(oldest, loaded),
        delay(clock, shift, flow.update_shift, pipeline.ram_stages) if has_rate else [],
        flag_delay(clock, issue.retiring, retiring, 1),
        release,
        flag_delay(clock, due, sinks, pipeline.steps_after),
        delay(clock, first, preparing.first, 1 + pipeline.steps_after),
        flag_delay(clock, preparing.update, flow.write.update, 1),
        probes(held=held, push=push, retiring=retiring),
    )
