"""One neuron: its weight memories, its accumulator and its update units."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_golden.state import word_format
from mark1_hdl.fast.accumulator import accumulator
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.flow import Direction
from mark1_hdl.fast.step import step_frac
from mark1_hdl.fast.update_unit import update_unit
from mark1_hdl.fast.weight_memory import Lane, weight_memory
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.select import mux
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Logic,
    Signed,
    below,
    bit,
    fixed,
    like,
    named_after,
    only_if,
    signed,
)


def slot_count(machine: Machine) -> int:
    """What a unit shows: its lanes and bias, and then those of a stored vector and its count."""
    working = machine.lane_count + 1
    return 2 * working + 1 if machine.storage.vectors else working


class Load(Bundle):
    """From the weight port to every unit."""

    def __init__(self, machine: Machine) -> None:
        self.slot = below(
            slot_count(machine), "the lane to read or load; the bias comes after them"
        )
        self.value = signed(machine.weight_format.bits, "the weight to load; zero outside a load")
        whole = signed(word_format(machine).bits, "the stored value to load; zero outside a load")
        self.word = only_if(machine.storage.vectors > 0, whole)


class Unit(Bundle):
    """What a unit shows the rest of the core. A list runs over its lanes and then its bias."""

    def __init__(self, machine: Machine, initial: Sequence[Signed], load: Load) -> None:
        learns, (vectors, form) = machine.rule.LEARNS_FROM_STREAM, machine.storage
        self.total = signed(machine.sum_format.bits, "the sample's weighted sum")
        self.move = Direction(learns)
        self.selected = bit("1: the weight port loads one of this unit's weights")
        *self.lanes, self.bias = (Lane(value, load.value) for value in initial)
        for lane in self.memories if not learns else ():
            lane.updated = fixed(lane.updated)
        self.saturated = [only_if(learns, bit("1: this step was clipped")) for _ in initial]
        # A rule's store drives these, aligned with the working weights.
        self.stored = [signed(form.bits, "the rule's stored weight") for _ in initial if vectors]
        self.count = signed(machine.count_format.bits + 1, "the stored vector's count")
        self.is_empty = only_if(vectors > 0, bit("1: nothing is stored, so the weights answer"))
        self.stored_loads = [bit("1: load this stored weight") for _ in self.stored]
        self.count_load = only_if(vectors > 0, bit("1: load the stored vector's count"))

    @property
    def memories(self) -> list[Lane]:
        return [*self.lanes, self.bias]

    @property
    def written(self) -> list[Signed]:
        return [lane.written for lane in self.memories]

    @property
    def slots(self) -> list[Signed]:
        return [*(lane.weight for lane in self.memories), *self.stored, self.count]


@module
def output_unit(
    context: Context, features: Sequence[Signed], steps: Sequence[Signed], load: Load, io: Unit
) -> Logic:
    """An output unit: one neuron. Each lane has a weight memory and an update unit, and so has
    the bias. The accumulator sums them all.

    features: a lane's input
    steps: the rate times a lane's input; the last is the bias's step
    """
    clock, machine, pipeline, flow = context.clock, context.machine, context.pipeline, context.flow
    write, preparing, memories = flow.write, flow.preparing, io.memories
    update_clock = clock if pipeline.prepares_updates else None
    working, loads = [lane.weight for lane in memories], [lane.load for lane in memories]
    if io.stored:
        loads += [*io.stored_loads, io.count_load]
    bias_move = Direction(machine.rule.LEARNS_FROM_STREAM)
    moves = [*(io.move for _ in io.lanes), bias_move]
    fracs = [*(step_frac(machine) for _ in io.lanes), 0]
    rows = [*(machine.beats for _ in io.lanes), 1]
    operands = [like(stored, "") for stored in io.stored] or working

    is_slot = [bit("the weight port's address is in this slot") for _ in loads]
    addressed = is_slot
    if update_clock:
        addressed = [named_after(flag, "_d1", like(flag)) for flag in is_slot]

    @always_comb
    def decode_slot() -> None:
        for i in range(len(is_slot)):
            is_slot[i].next = load.slot == i

    @always_comb
    def decode_load() -> None:
        for i in range(len(loads)):
            loads[i].next = io.selected and addressed[i]

    @always_comb
    def move_bias() -> None:
        """The bias moves once for each sample."""
        bias_move.up.next = io.move.up and preparing.first
        bias_move.down.next = io.move.down and preparing.first

    return (
        decode_slot,
        delay(clock, is_slot, addressed, 1) if update_clock else [],
        decode_load,
        probes(addressed=addressed),
        [
            weight_memory(
                clock,
                depth,
                flow.read_row,
                write,
                lane,
                write_delay=pipeline.step_stages,
                style=pipeline.rams,
            )
            for depth, lane in zip(rows, memories, strict=True)
        ],
        operand_mux(context, io.is_empty, working, io.stored, operands) if io.stored else [],
        accumulator(context, operands[:-1], features, operands[-1], io.total),
        move_bias,
        [
            update_unit(
                preparing.update,
                lane.old,
                step,
                move.up,
                move.down,
                lane.updated,
                flag,
                update_clock,
                frac,
            )
            for lane, step, move, flag, frac in zip(
                memories, steps, moves, io.saturated, fracs, strict=True
            )
            if machine.rule.LEARNS_FROM_STREAM
        ],
    )


@block
def operand_mux(
    context: Context,
    is_empty: Bit,
    working: list[Signed],
    stored: list[Signed],
    operands: list[Signed],
) -> Logic:
    """A sample that learns is summed with the working weights, and any other with the stored."""
    learning, use_working = context.flow.learning, bit()
    waiting = []
    if stages := context.pipeline.store_stages:
        late = [named_after(each, "_d1", like(each)) for each in working]
        late_learning = named_after(learning, "_d1", like(learning))
        waiting = delay(context.clock, [learning, working], [late_learning, late], stages)
        learning, working = late_learning, late

    @always_comb
    def choose() -> None:
        use_working.next = learning or is_empty

    return waiting, choose, mux(use_working, working, stored, operands)
