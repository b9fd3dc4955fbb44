"""The end of the pipeline: turns the units' sums into a result, and stalls the core for it."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, like
from mark1_hdl.parts.wiring import pack
from mark1_hdl.schedule import Schedule
from mark1_hdl.winner import winner


@block
def result_stage(
    clock: Clock, schedule: Schedule, units: Sequence[Bundle], take: Sig, valid: Sig, io: Bundle
) -> Logic:
    """Registers each unit's `total` on `take`. `valid` is high for the step after that."""
    totals = [like(unit.total) for unit in units]
    sums = like(io.result_sums)
    rounds = schedule.winner_stages

    @always_comb
    def stall() -> None:
        clock.advance.next = io.result_ready or not io.result_valid

    return (
        [register(clock.clk, take, u.total, total) for u, total in zip(units, totals, strict=True)],
        pack(totals, sums),
        # The totals stand still for as many steps as a sample has beats.
        delay(clock, sums, io.result_sums, max(0, rounds + 1 - schedule.beats)),
        flag_delay(clock, valid, io.result_valid, rounds),
        register(clock.clk, take, units[0].fires, io.result_class)
        if len(units) == 1
        else winner(clock, totals, rounds > 0, io.result_class),
        stall,
    )
