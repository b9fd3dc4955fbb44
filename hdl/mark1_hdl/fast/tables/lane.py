"""One lane of tables that learn: its RAM, and an update unit for each output unit."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.flow import Direction
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.tables.layout import place_signal, word_signal
from mark1_hdl.fast.tables.memory import table_memory
from mark1_hdl.fast.tables.restorer import Restore
from mark1_hdl.fast.update_unit import update_unit
from mark1_hdl.parts.delay import delay, register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.pipeline_ram import Writing
from mark1_hdl.parts.signals import Bundle, Logic, Signed, Word, bit, like, signed, word
from mark1_hdl.parts.wiring import pack, unpack


class Change(Bundle):
    """What becomes of one unit's weight in a word that is written. All lanes share it."""

    def __init__(self, machine: Machine) -> None:
        self.move = Direction(learns=True)
        self.keep = bit("0: drop the old weight, for a load or after a reset")
        self.loaded = signed(machine.weight_format.bits, "the weight to load; zero outside a load")


class TableLane(Bundle):
    """What a lane shows the rest of the core. A list runs over the units."""

    def __init__(self, pipeline: Pipeline, initial: Word) -> None:
        machine = pipeline.machine
        weight, units = signed(machine.weight_format.bits), range(machine.units)
        self.address = word(machine.feature_format.bits, "the address in this beat's table")
        self.weights = [like(weight, "a unit's weight at that address") for _ in units]
        self.sum_address, self.sum_weights = self.address, self.weights
        if pipeline.delays_updates:
            self.sum_address = like(self.address, "the address for the sample that is summed")
            self.sum_weights = [like(weight, "a unit's weight for that sample") for _ in units]
        self.store = bit("1: write the word that was read back, with its changes")
        self.initial = initial
        self.saturated = [bit("1: this unit's step was clipped") for _ in units]
        self.written = [like(weight, "a unit's weight that was written last") for _ in units]


@module
def table_lane(
    context: Context,
    row: Word,
    step: Signed,
    changes: Sequence[Change],
    restore: Restore,
    io: TableLane,
) -> Logic:
    """One lane's tables, in a RAM whose word has a weight for each unit.

    The weights come out a fixed number of clocks after their address. In that clock the word can be
    written back, with each weight moved, loaded or left alone.

    row: the beat's number, which picks the table
    step: the size of a weight's move
    """
    clock, machine = context.clock, context.machine
    pipeline, stages = context.pipeline, context.pipeline.step_stages
    read_place, old_place, write_place = (place_signal(machine) for _ in range(3))
    old, changed, new = (word_signal(machine) for _ in range(3))
    is_crowded = pipeline.delays_updates and machine.beats <= stages
    updated = [like(weight, "") for weight in io.weights]
    merged, loaded = [like(each) for each in updated], [change.loaded for change in changes]
    write = bit()
    writing = write, write_place, new

    @always_comb
    def merge() -> None:
        for i in range(len(merged)):
            merged[i].next = updated[i] | loaded[i]

    @always_comb
    def choose() -> None:
        """During a restore no weight is kept or loaded, so the changed word is zero."""
        write.next = restore.write or (io.store and clock.advance)
        write_place.next = restore.place if restore.write else old_place
        new.next = changed | (io.initial if restore.write else 0)

    return (
        pack([io.address, row], read_place),
        table_memory(context, stages if is_crowded else 0, writing, read_place, old),
        delay(clock, read_place, old_place, stages),
        unpack(old, io.weights, machine.weight_format.bits, signed=True),
        [
            update_unit(change.keep, weight, step, change.move.up, change.move.down, after, clipped)
            for change, weight, after, clipped in zip(
                changes, io.weights, updated, io.saturated, strict=True
            )
        ],
        merge,
        pack(merged, changed),
        choose,
        register(clock.clk, write, updated, io.written),
        sum_copy(context, row, writing, io) if pipeline.delays_updates else [],
        probes(old_place=old_place),
    )


@block
def sum_copy(context: Context, row: Word, writing: Writing, io: TableLane) -> Logic:
    """A delayed core reads two words in each clock, so its sums come from a second RAM."""
    machine = context.machine
    sum_place, late_place = place_signal(machine), place_signal(machine)
    summed = word_signal(machine)
    bypassed = int(machine.beats == 1)
    return (
        pack([io.sum_address, row], sum_place),
        delay(context.clock, sum_place, late_place, context.pipeline.step_stages - 1),
        table_memory(context, bypassed, writing, late_place, summed),
        unpack(summed, io.sum_weights, machine.weight_format.bits, signed=True),
    )
