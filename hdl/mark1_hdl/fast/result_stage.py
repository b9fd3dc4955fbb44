"""The end of the pipeline: turns the units' sums into a result, and stalls the core for it."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq

from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.runner_up import distance_from_zero
from mark1_hdl.parts.select import mux
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Clock,
    Logic,
    Signed,
    bit,
    bundle_like,
    like,
    named_after,
)
from mark1_hdl.parts.winner import winner
from mark1_hdl.parts.wiring import pack
from mark1_hdl.ports import Results


class Answer(Bundle):
    """What becomes a result. `valid` and `updated` come one clock after `take`."""

    def __init__(
        self, totals: Sequence[Signed], fires: Bit, take: Bit, valid: Bit, updated: Bit
    ) -> None:
        self.totals, self.fires, self.take = list(totals), fires, take
        self.valid, self.updated = valid, updated


@module
def result_stage(clock: Clock, pipeline: Pipeline, answer: Answer, result: Results) -> Logic:
    """The result stage: holds a sample's sums and finds its class. While a result waits to be
    taken, the whole pipeline stands still.

    answer_totals: a unit's sum
    answer_fires: the class, where there is one unit
    answer_take: 1: these are a sample's final sums
    answer_valid: high for the clock after `answer_take`
    answer_updated: with `answer_valid`: the sample updates the weights
    """
    totals, sums = [like(total, "") for total in answer.totals], like(result.sums, "")
    rounds = pipeline.winner_stages
    newest = bundle_like(result) if pipeline.has_skid_buffer else result

    @always_comb
    def stall() -> None:
        clock.advance.next = result.ready or not result.valid

    return (
        register(clock.clk, answer.take, answer.totals, totals),
        winner(clock, totals, rounds > 0, newest.class_, newest.gap)
        if totals[1:]
        else register(clock.clk, answer.take, answer.fires, newest.class_),
        [] if totals[1:] or newest.gap.is_fixed else distance_from_zero(totals[0], newest.gap),
        pack(totals, sums),
        # The totals stand still for as many clocks as a sample has beats.
        delay(clock, sums, newest.sums, max(0, rounds + 1 - pipeline.beats)),
        delay(clock, answer.updated, newest.updated, rounds),
        flag_delay(clock, answer.valid, newest.valid, rounds),
        skid_buffer(clock, newest, result) if pipeline.has_skid_buffer else stall,
        probes(newest=newest),
    )


@module
def skid_buffer(clock: Clock, newest: Results, result: Results) -> Logic:
    """The skid buffer: catches a result that is not taken at once, so that the pipeline can stop
    one clock later, on a signal that comes straight from a register.
    """
    fresh, shown = ([r.class_, r.sums, r.updated, r.gap] for r in (newest, result))
    caught = [named_after(field, "_caught", like(field)) for field in shown]
    is_empty = bit("no result waits", reset=True)

    @always_seq(clock.clk.posedge, clock.rst)
    def catch() -> None:
        is_empty.next = result.ready or not result.valid

    @always_comb
    def offer() -> None:
        clock.advance.next = is_empty
        result.valid.next = newest.valid or not is_empty

    return (
        catch,
        offer,
        register(clock.clk, is_empty, fresh, caught),
        mux(is_empty, fresh, caught, shown),
    )
