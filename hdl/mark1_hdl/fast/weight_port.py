"""Reads and loads single weights, between two samples."""

from collections.abc import Sequence
from typing import Protocol

from myhdl import always, always_comb, always_seq

from mark1_golden import Machine
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.counters import counter_stages
from mark1_hdl.fast.locator import locator, locator_clocks
from mark1_hdl.fast.output_unit import Load, slot_count
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.register_port import register_port
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.select import select, select_clocks
from mark1_hdl.parts.signals import Bit, Logic, Signed, below, bit, like, only_if


class Accessible(Protocol):
    """An output unit, as the core's ports see it."""

    total: Signed
    saturated: list[Bit]
    selected: Bit

    @property
    def written(self) -> list[Signed]:
        """The row that was written last: its lanes, and then its bias."""

    @property
    def slots(self) -> list[Signed]:
        """What each slot holds, in the row that was read."""


def access_clocks(machine: Machine, pipeline: Pipeline) -> int:
    """Clocks that an access takes once the core is empty.

    That is long enough for the last result to leave, for the last update to be written and
    counted, and for the weight then to be fetched and selected.
    """
    written = 1 + pipeline.step_stages + pipeline.has_store + pipeline.ram_stages
    fetched = max(written, locator_clocks(machine) + 1) + 1 + pipeline.lookup_stages
    selecting = select_clocks(slot_count(machine)) + select_clocks(machine.units)
    selected = fetched + selecting + (machine.units > 1) + 1
    counted = written + counter_stages(machine.units * (machine.lane_count + 1))
    # A load goes to the row that an update would write, which lags behind the row that is read.
    addressed = locator_clocks(machine) + 2 + pipeline.step_stages + pipeline.has_store
    return max(selected, counted, addressed, pipeline.winner_stages + 2) + 1


@module
def weight_port(context: Context, load: Load, units: Sequence[Accessible]) -> Logic:
    """The weight port: reads or loads one weight, once the pipeline is empty.

    An access takes a fixed number of clocks. An address past the end reads as zero and loads
    nothing.

    lane: the lane whose memory has the weight
    loading: the weight is written in this clock
    """
    clock, machine = context.clock, context.machine
    weight, inputs, lanes = context.io.weight, machine.inputs, machine.lane_count
    located, last_wait = locator_clocks(machine), access_clocks(machine, context.pipeline) - 2
    vectors, count_slot = machine.storage.vectors, slot_count(machine) - 1
    waited, lane = below(last_wait + 2, "clocks of this access so far"), below(lanes)
    exists, loading = bit("the address is that of a weight"), bit()
    selected = [unit.selected for unit in units]
    picks = [like(weight.rdata, "each unit's weight at this address") for _ in units]
    held = [like(pick, "") for pick in picks]
    value, access, registers = like(weight.rdata, ""), context.flow.access, context.flow.registers
    register = only_if(bool(registers.values), like(value, "the rule's register at this address"))
    weight_bits = len(load.value)

    @always_seq(clock.clk.posedge, clock.rst)
    def wait() -> None:
        weight.ready.next = waited == last_wait
        loading.next = waited == last_wait and weight.write and exists
        load.value.next = weight.wdata[weight_bits:].signed() if waited == last_wait else 0
        load.word.next = weight.wdata.signed() if waited == last_wait else 0
        if weight.ready or not weight.valid:
            waited.next = 0
            access.reading.next = False
        elif clock.advance and access.idle and not context.io.sample.ready:
            waited.next = waited + 1
            if waited == located:
                access.reading.next = weight.index < inputs

    @always(clock.clk.posedge)
    def look_up() -> None:
        # Without a store, these registers rest between accesses, which speeds up simulation.
        if weight.valid or vectors > 0:
            if weight.vector == 0:
                exists.next = weight.unit < len(units) and weight.index <= inputs
                load.slot.next = lane if access.reading else lanes
            elif vectors == 0:
                exists.next = False
            else:
                exists.next = (
                    weight.unit < len(units)
                    and weight.index <= inputs + 1
                    and weight.vector <= vectors
                )
                if access.reading:
                    load.slot.next = lane + (lanes + 1)
                else:
                    load.slot.next = count_slot - 1 if weight.index == inputs else count_slot
            weight.rdata.next = value if exists else register

    @always_comb
    def decode_unit() -> None:
        for i in range(len(selected)):
            selected[i].next = loading and weight.unit == i

    return (
        wait,
        locator(clock.clk, machine, weight.index, access.row, lane),
        look_up,
        decode_unit,
        [
            select(clock.clk, weight.valid, load.slot, unit.slots[: count_slot + 1], pick)
            for unit, pick in zip(units, picks, strict=True)
        ],
        delay(clock, picks, held, int(len(units) > 1)),
        select(clock.clk, weight.valid, weight.unit, held, value),
        register_port(clock.clk, machine, weight, registers, register) if registers.values else [],
        probes(waited=waited, exists=exists, loading=loading),
    )
