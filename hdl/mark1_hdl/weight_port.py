"""Reads and loads single weights, between two samples."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.counters import counter_stages
from mark1_hdl.locator import locator, locator_clocks
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, below, bit, like
from mark1_hdl.parts.wiring import select
from mark1_hdl.schedule import Schedule


def access_clocks(machine: Machine, schedule: Schedule) -> int:
    """Clocks that an access takes once the core is empty.

    Long enough for the last result to leave, the last update to be written and counted, and the
    weight then to be fetched and selected.
    """
    written = schedule.fetch_stages + schedule.step_stages
    fetched = max(written, locator_clocks(machine) + 1) + max(schedule.fetch_stages, 1) + 2
    counted = written + counter_stages(machine.units * (machine.lane_count + 1))
    return max(fetched, counted, schedule.winner_stages + 1) + 1


@block
def decoder(loading: Sig, unit: Sig, slot: Sig, own_unit: int, own_slot: int, load: Sig) -> Logic:
    @always_comb
    def decode() -> None:
        load.next = loading and unit == own_unit and slot == own_slot

    return decode


@block
def weight_port(
    clock: Clock,
    machine: Machine,
    schedule: Schedule,
    units: Sequence[Bundle],
    access: Bundle,
    io: Bundle,
) -> Logic:
    """Waits for `access.quiet`, then raises `access.reading` to have `access.row` fetched.

    An address past the end reads as zero and loads nothing.
    """
    inputs, lanes, located = machine.inputs, machine.lane_count, locator_clocks(machine)
    last_wait = access_clocks(machine, schedule) - 2
    bias_slot, no_slot = lanes, lanes + 1
    waited, lane, slot, loading = below(last_wait + 1), below(lanes), below(no_slot + 1), bit()
    selected = [like(io.weight_rdata) for _ in units]
    held = [like(io.weight_rdata) for _ in units]
    value = like(io.weight_rdata)

    @always_seq(clock.clk.posedge, clock.rst)
    def wait() -> None:
        if io.weight_ready or not io.weight_valid:
            waited.next = 0
            access.reading.next = False
            loading.next = False
            io.weight_ready.next = False
        elif clock.advance and access.quiet and not io.sample_ready:
            waited.next = waited + 1
            if waited == located:
                access.reading.next = io.weight_index < inputs
            if waited == last_wait:
                loading.next = io.weight_write
                io.weight_ready.next = True

    @always_seq(clock.clk.posedge, reset=None)
    def find_slot() -> None:
        slot.next = lane if access.reading else bias_slot if io.weight_index == inputs else no_slot

    return (
        wait,
        locator(clock.clk, machine, io.weight_index, access.row, lane),
        find_slot,
        [
            decoder(loading, io.weight_unit, slot, own_unit, own_slot, load)
            for own_unit, unit in enumerate(units)
            for own_slot, load in enumerate(unit.load)
        ],
        [select(slot, unit.weights, one) for unit, one in zip(units, selected, strict=True)],
        [delay(clock, d, q, int(len(units) > 1)) for d, q in zip(selected, held, strict=True)],
        select(io.weight_unit, held, value),
        delay(clock, value, io.weight_rdata, 1),
    )
