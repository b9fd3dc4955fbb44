"""Spares a right answer its update pass, by adding to the totals during the next sample's sum."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.select import mux
from mark1_hdl.parts.signals import Bit, Logic, Signed, Word, bit, like, named_after
from mark1_hdl.parts.wiring import wire


def adding_stages(pipeline: Pipeline) -> int:
    """Clocks from naming a row of totals to writing it."""
    return 1 if pipeline.early_write else pipeline.step_stages + 2


def catches_up(pipeline: Pipeline) -> bool:
    """A row of totals in a RAM must be written before the next sample comes to it."""
    has_time = pipeline.beats == 1 or pipeline.beats > adding_stages(pipeline)
    return has_time and pipeline.decision_stages > 0 and pipeline.update_cost > 0


@module
def catch_up(
    context: Context,
    read_row: Word,
    adding: Bit,
    weights: Sequence[Signed],
    written: Sequence[Signed],
    addends: Sequence[Signed],
) -> Logic:
    """Lets the totals catch up. A sample that was right leaves the weights as they were. If the
    next sample follows at once and learns too, its sum reads those very weights, and the totals
    take them in from there. So only the last of a run of right answers needs a pass of its own.

    read_row: the row of totals to fetch
    adding: 1: the totals take in `addends`, outside an update pass
    weights: a working weight, as a sum reads it
    written: a working weight, as an update pass has just written it
    addends: what its total takes in
    """
    clock, pipeline, flow = context.clock, context.pipeline, context.flow
    to_decision, to_write = pipeline.decision_stages, adding_stages(pipeline)
    needs_pass = context.control.always_update
    follows, is_followed = bit("a beat that learns has been fetched"), bit()
    fetched, row = bit("a beat is as far on as a decision"), like(read_row, "that beat's row")
    spared = bit("the sample decided last was spared its pass")
    spare, behind, reading = bit(), bit("its later rows are still to add"), bit()
    late = [named_after(weight, "_late", like(weight)) for weight in weights]

    @always_comb
    def watch() -> None:
        follows.next = flow.fetched and flow.learning
        needs_pass.next = not is_followed
        spare.next = (
            flow.deciding.taken and flow.deciding.learn and is_followed and not flow.deciding.wrong
        )
        reading.next = fetched and (spared or behind)

    @always_comb
    def choose_row() -> None:
        read_row.next = row if reading else flow.read_row

    @always_seq(clock.clk.posedge, clock.rst)
    def follow_rows() -> None:
        if clock.advance and reading:
            behind.next = row != pipeline.beats - 1

    return (
        watch,
        delay(clock, follows, is_followed, to_decision - 1),
        flag_delay(clock, spare, spared, 1),
        flag_delay(clock, flow.fetched, fetched, to_decision),
        delay(clock, flow.read_row, row, 1 + to_decision),
        choose_row,
        follow_rows,
        flag_delay(clock, reading, adding, to_write),
        # A weight in a register is still there when it is needed.
        delay(clock, weights, late, to_decision + to_write if pipeline.beats > 1 else 0),
        mux(adding, late, written, addends) if pipeline.beats > 1 else wire(written, addends),
    )
