"""Reads and loads single weights, between two samples."""

from collections.abc import Sequence

from myhdl import always, always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.counters import counter_stages
from mark1_hdl.locator import locator, locator_clocks
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.select import select, select_clocks
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, below, bit, like
from mark1_hdl.schedule import Schedule


def _slots(machine: Machine) -> int:
    """What a unit shows: its lanes and bias, and then those of a kept vector and its count."""
    working = machine.lane_count + 1
    return 2 * working + 1 if machine.storage.vectors else working


def access_clocks(machine: Machine, schedule: Schedule) -> int:
    """Clocks that an access takes once the core is empty.

    Long enough for the last result to leave, the last update to be written and counted, and the
    weight then to be fetched and selected.
    """
    written = 1 + schedule.step_stages + schedule.keeps
    fetched = max(written, locator_clocks(machine) + 1) + 1
    selecting = select_clocks(_slots(machine)) + select_clocks(machine.units)
    selected = fetched + selecting + (machine.units > 1) + 1
    counted = written + counter_stages(machine.units * (machine.lane_count + 1))
    # A load goes to the row that an update would write, which lags behind the row that is read.
    addressed = locator_clocks(machine) + 2 + schedule.step_stages
    return max(selected, counted, addressed, schedule.winner_stages + 2) + 1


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
    loaded: Sig,
    io: Bundle,
) -> Logic:
    """Waits for `access.quiet`, then raises `access.reading` to have `access.row` fetched.

    `loaded` is zero except in an access's last clock. An address past the end reads as zero and
    loads nothing.
    """
    inputs, lanes, unit_count = machine.inputs, machine.lane_count, len(units)
    located, last_wait = locator_clocks(machine), access_clocks(machine, schedule) - 2
    waited, lane, slot = below(last_wait + 2), below(lanes), below(_slots(machine))
    exists, loading = bit(), bit()
    vectors, count_slot = machine.storage.vectors, _slots(machine) - 1
    kept_slots, kept_bias, count_index = lanes + 1, count_slot - 1, inputs + 1
    selected = [like(io.weight_rdata) for _ in units]
    held = [like(io.weight_rdata) for _ in units]
    value = like(io.weight_rdata)

    @always_seq(clock.clk.posedge, clock.rst)
    def wait() -> None:
        io.weight_ready.next = waited == last_wait
        loading.next = waited == last_wait and io.weight_write and exists
        loaded.next = io.weight_wdata.signed() if waited == last_wait else 0
        if io.weight_ready or not io.weight_valid:
            waited.next = 0
            access.reading.next = False
        elif clock.advance and access.quiet and not io.sample_ready:
            waited.next = waited + 1
            if waited == located:
                access.reading.next = io.weight_index < inputs

    @always(clock.clk.posedge)
    def look_up() -> None:
        if io.weight_valid:
            exists.next = io.weight_unit < unit_count and io.weight_index <= inputs
            slot.next = lane if access.reading else lanes
            io.weight_rdata.next = value if exists else 0

    if vectors:

        @always(clock.clk.posedge)
        def look_up_kept() -> None:
            if io.weight_vector == 0:
                exists.next = io.weight_unit < unit_count and io.weight_index <= inputs
                slot.next = lane if access.reading else lanes
            else:
                exists.next = (
                    io.weight_unit < unit_count
                    and io.weight_index <= count_index
                    and io.weight_vector <= vectors
                )
                slot.next = (
                    lane + kept_slots
                    if access.reading
                    else kept_bias
                    if io.weight_index == inputs
                    else count_slot
                )
            io.weight_rdata.next = value if exists else 0

    return (
        wait,
        locator(clock.clk, machine, io.weight_index, access.row, lane),
        look_up_kept if vectors else look_up,
        [
            decoder(loading, io.weight_unit, slot, own_unit, own_slot, load)
            for own_unit, unit in enumerate(units)
            for own_slot, load in enumerate(unit.load)
        ],
        [
            select(
                clock.clk,
                io.weight_valid,
                slot,
                [*unit.weights, *unit.kept, unit.count][: _slots(machine)],
                one,
            )
            for unit, one in zip(units, selected, strict=True)
        ],
        [delay(clock, d, q, int(unit_count > 1)) for d, q in zip(selected, held, strict=True)],
        select(clock.clk, io.weight_valid, io.weight_unit, held, value),
    )
