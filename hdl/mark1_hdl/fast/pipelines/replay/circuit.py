"""The sample buffer, the sequencer, and the flags that travel beside each beat."""

from collections.abc import Sequence

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.beats import Beat, beat_flags
from mark1_hdl.fast.pipelines.flow import Decision, Direction, directions_in
from mark1_hdl.fast.pipelines.replay import one_beat
from mark1_hdl.fast.pipelines.replay.moves import move_by_label, moves_by_decision, moves_in_a_pass
from mark1_hdl.fast.pipelines.replay.sample_buffer import Ring, sample_buffer
from mark1_hdl.fast.pipelines.replay.sequencer import sequencer
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic, bit, like, signals_in
from mark1_hdl.parts.wiring import wire


@module
def replay_pipeline(
    context: Context, decisions: Sequence[Decision], moves: Sequence[Direction]
) -> Logic:
    """The pipeline's control: the sample buffer, the sequencer, and the flags that travel beside
    each beat. Each decision becomes a move of the weights here.
    """
    clock, pipeline, flow = context.clock, context.pipeline, context.flow
    decided, write = flow.decided, flow.write
    ring, beat = Ring(pipeline), Beat(context.io.sample, flow)
    issuing_update = like(write.update, "the sequencer is fetching a beat for an update")
    first = like(write.first, "")
    summed = bit("a sample's sums are complete")
    wanted = directions_in(decisions)
    given, to_write = list(signals_in(moves)), pipeline.step_stages

    if pipeline.early_write:
        updates: Logic = (
            one_beat.sequencer(clock, context.control, flow, ring, beat),
            wire(decided.update, write.update),
            move_by_label(flow, summed, moves[0])
            if pipeline.prepares_updates
            else moves_by_decision(clock, flow, summed, wanted, given),
        )
    else:
        updates = (
            sequencer(context, ring, issuing_update, beat),
            moves_in_a_pass(clock, flow, issuing_update, to_write, wanted, given),
            flag_delay(clock, beat.restore, write.restore, to_write),
            delay(clock, [first, beat.row], [write.first, write.row], to_write),
        )
    return (
        sample_buffer(context, ring, beat),
        beat_flags(context, beat, first, summed, drop=decided.update),
        updates,
        probes(ring=ring, beat=beat),
    )
