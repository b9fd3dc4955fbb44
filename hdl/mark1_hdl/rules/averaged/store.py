"""The totals, and the count of the samples in them."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.initial_weights import columns_with_bias, initial_signals, restore
from mark1_hdl.fast.output_unit import Load, Unit
from mark1_hdl.fast.pipelines.flow import Decision, Write
from mark1_hdl.fast.store import Store
from mark1_hdl.fast.weight_memory import Lane, weight_memory
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Logic,
    Signed,
    Word,
    bit,
    fixed,
    like,
    signals_in,
    signed,
    word,
)
from mark1_hdl.parts.wiring import tie_low, wire
from mark1_hdl.rules.averaged.catch_up import adding_stages, catch_up, catches_up


class Totals(Bundle):
    """What the totals of all lanes share."""

    def __init__(self, read_row: Word) -> None:
        self.read_row = like(read_row)
        self.halve = bit("1: halve the totals as they are written")
        self.is_empty = bit("the totals hold no sample")


@module
def running_total(
    context: Context, rows: int, write: Write, totals: Totals, addend: Signed, io: Lane
) -> Logic:
    """One lane's totals: each write adds the lane's weight to the total in that row.

    addend: the working weight that was just written
    weight: the total in the row that was read
    old: the total in the row that is being written
    """
    pipeline, added = context.pipeline, signed(len(io.weight) + 1)

    @always_comb
    def add() -> None:
        added.next = addend if totals.is_empty else io.old + addend

    @always_comb
    def choose() -> None:
        io.updated.next = 0 if not write.update else wrapped(added >> 1 if totals.halve else added)

    wait, style = pipeline.step_stages + 1 - pipeline.lookup_stages, pipeline.rams
    return (
        add,
        choose,
        weight_memory(
            context.clock, rows, totals.read_row, write, io, write_delay=wait, style=style
        ),
    )


@module
def averaged_store(
    context: Context, load: Load, units: Sequence[Unit], decisions: Sequence[Decision], store: Store
) -> Logic:
    """The averaged rule's store: beside each weight, the total of all the values that it has had.

    The totals take in the weights one clock after an update pass writes them. A sample that was
    right takes such a pass with a step of zero, unless the totals can catch up without one. When
    the count of samples is full, it and the totals are halved, which leaves their mean as it was.

    Loading a working weight clears the count. The totals then count as empty: the working weights
    answer, and the next sample that learns starts the totals afresh.
    """
    clock, machine, pipeline = context.clock, context.machine, context.pipeline
    flow, lanes, last = context.flow, machine.lane_count, machine.beats - 1
    total_write, bias_write = Write(machine.beats), Write(1)
    count = word(
        machine.count_format.bits, "samples in the totals", reset=machine.initial_kept[0][-1]
    )
    totals, most = Totals(flow.read_row), machine.rule.highest_count
    columns = columns_with_bias((vector[:-1] for vector in machine.initial_kept), lanes)
    initial_values = initial_signals(columns, machine.storage.format.bits)
    writes = [*[total_write] * lanes, bias_write] * len(units)
    memories = [lane for unit in units for lane in unit.memories]
    written = [lane.written for lane in memories]
    weights, passing, catching_up = [like(weight, "") for weight in written], bit(), bit()
    read_row, moving = totals.read_row, bit("some unit's weights are about to move")
    moves = list(signals_in([unit.move for unit in units]))
    count_bits = len(count)
    total_loads = [each for unit in units for each in unit.stored_loads]
    count_loads = [unit.count_load for unit in units]
    weight_loads = [lane.load for unit in units for lane in unit.memories]
    stored = [total for unit in units for total in unit.stored]
    total_memories = [Lane(value, load.word) for value in initial_values]
    for memory, total, loading in zip(total_memories, stored, total_loads, strict=True):
        memory.weight, memory.load = total, loading

    @always_comb
    def merge() -> None:
        total_write.update.next = passing or catching_up

    @always_comb
    def watch() -> None:
        bias_write.update.next = total_write.update and total_write.row == 0
        totals.halve.next = count == most
        moving.next = any(moves)
        totals.is_empty.next = count == 0

    @always_seq(clock.clk.posedge, clock.rst)
    def count_samples() -> None:
        if clock.advance and total_write.update and total_write.row == last:
            count.next = most + 1 >> 1 if totals.halve else count + 1
        elif any(count_loads):
            count.next = load.word[count_bits:]
        elif any(weight_loads):
            count.next = 0

    flags = [flow.write.update, flow.write.restore]
    stages = pipeline.step_stages + 1
    if catches_up(pipeline):
        summed, needs_pass = [lane.weight for lane in memories], store.control.always_update
        sources: Logic = (
            catch_up(context, read_row, catching_up, summed, written, weights),
            delay(clock, read_row, total_write.row, adding_stages(pipeline)),
            register(clock.clk, flow.deciding.taken, needs_pass, store.control.await_store),
        )
    else:
        sources = (
            tie_low([catching_up]),
            wire(written, weights),
            delay(clock, flow.write.row, total_write.row, 1),
            delay(clock, flow.read_row, read_row, pipeline.lookup_stages),
        )
    return (
        register(clock.clk, flow.deciding.taken, flow.deciding.wrong, store.answer.updated),
        flag_delay(clock, flags, [passing, total_write.restore], 1),
        sources,
        merge,
        delay(clock, moving, store.control.counts_as_update, 1)
        if pipeline.prepares_updates
        else [],
        watch,
        count_samples,
        wire([count] * len(units), [unit.count for unit in units]),
        wire([totals.is_empty] * len(units), [unit.is_empty for unit in units]),
        [
            running_total(context, len(column), write, totals, weight, memory)
            for column, write, weight, memory in zip(
                columns, writes, weights, total_memories, strict=True
            )
        ],
        restore(clock, columns, flow.restoring, flow.read_row, stages, initial_values),
        probes(count=count),
    )


class AveragedStore(Store):
    circuit = staticmethod(averaged_store)

    def __init__(self, context: Context, totals: Sequence[Signed], fires: Bit) -> None:
        super().__init__(context, totals, fires)
        needs_pass = bit("1: this sample takes an update pass even if it was right")
        pipeline = context.pipeline
        skips_passes = catches_up(pipeline)
        self.control.always_update = needs_pass if skips_passes else fixed(needs_pass, True)
        if skips_passes:  # Only a sample that does not learn reads the totals.
            self.control.await_store = bit("1: the next sample may read the totals")
        was_wrong = like(self.answer.updated, "some unit was wrong about the sample decided last")
        self.control.counts_as_update = self.answer.updated = was_wrong
        if pipeline.prepares_updates:
            self.control.counts_as_update = bit("this update pass moves a working weight")
