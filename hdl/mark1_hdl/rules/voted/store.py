"""Each unit's stored vectors and their counts."""

from collections.abc import Sequence

from myhdl import always_comb, always_seq

from mark1_golden import Voted
from mark1_golden.fixed import Rows
from mark1_hdl.fast.comparator import at_least, firing_threshold
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.initial_weights import columns_of, initial_signals, restore
from mark1_hdl.fast.output_unit import Load, Unit
from mark1_hdl.fast.pipelines.flow import Decision, Write
from mark1_hdl.fast.result_stage import Answer
from mark1_hdl.fast.store import Store
from mark1_hdl.fast.weight_memory import Lane, weight_memory
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import (
    Bit,
    Logic,
    Signed,
    Word,
    bit,
    index_bits,
    like,
    signed,
    word,
)
from mark1_hdl.parts.wiring import tie_low, wire
from mark1_hdl.rules.voted.age import vote_age
from mark1_hdl.rules.voted.sequencer import Vote, row_bits, vote_sequencer
from mark1_hdl.rules.voted.tally import TALLY_STAGES, tally


@module
def vector_store(
    context: Context,
    initial: Rows,
    first: int,
    current_shown: Word,
    load_current: Bit,
    vote: Vote,
    load: Load,
    wrong: Bit,
    io: Unit,
) -> Logic:
    """One unit's stored vectors and their counts.

    The working vector has a slot here too, and its count grows with each sample that it gets
    right. An update starts a new vector, in the slot whose count is the smallest.

    current_shown: the working vector's slot, for the weight port
    load_current: 1: the weight port loads that slot's number
    """
    clock, machine, flow = context.clock, context.machine, context.flow
    lanes, shift = machine.lane_count, row_bits(machine)
    slots = 1 << index_bits(machine.storage.vectors)
    vectors = [*initial, *[(0,) * len(initial[0])] * (slots - len(initial))]
    padding = (0,) * ((lanes << shift) - machine.inputs)
    columns = columns_of([w for vector in vectors for w in (*vector[:-2], *padding)], lanes)
    biases, counts = (tuple(vector[i] for vector in vectors) for i in (-2, -1))
    others = (slot for slot in range(machine.storage.vectors) if slot != first)
    least_voted, most = min(others, key=counts.__getitem__), machine.count_format.highest

    current = word(index_bits(slots), "the working vector's slot", reset=first)
    target = like(current, "the slot that is written")
    survived = word(machine.count_format.bits, "its count", reset=counts[first])
    spare = word(len(current), "of the others, the least voted", reset=least_voted)
    least = word(machine.count_format.bits + 1, "that vector's count", reset=counts[least_voted])
    weight_write, bias_write, count_write = Write(slots << shift), Write(slots), Write(slots)
    bias_write.update = weight_write.update
    found, halving = like(survived, "the count that the search has read, as it will be"), bit()
    weight_write.restore = bias_write.restore = count_write.restore = vote.restoring

    initial_values = initial_signals([*columns, biases], machine.weight_format.bits)
    memories = [Lane(value, load.value) for value in initial_values]
    for memory, working, stored, loading in zip(
        memories, io.memories, io.stored, io.stored_loads, strict=True
    ):
        memory.updated, memory.weight, memory.load = working.updated, stored, loading
    loaded_count = like(io.count, "the count to load; zero outside a load")
    count_memory = Lane(initial_signals([counts], len(io.count))[0], loaded_count)
    count_memory.weight, count_memory.load = io.count, io.count_load
    slot_bits, count_bits = len(current), len(survived)
    *initial_weights, initial_bias = (memory.initial_value for memory in memories)
    initial_count = count_memory.initial_value

    @always_comb
    def aim() -> None:
        target.next = vote.asked if io.selected else current
        loaded_count.next = load.word[count_bits:]
        found.next = io.count[count_bits:] >> 1 if vote.halving else io.count[count_bits:]
        halving.next = vote.comparing and vote.halving

    @always_comb
    def steer() -> None:
        weight_write.update.next = io.move.up or io.move.down
        weight_write.row.next = (
            vote.restored if vote.restoring else target << shift | flow.write.row
        )
        bias_write.row.next = vote.restored >> shift if vote.restoring else target
        count_write.update.next = halving or (flow.decided.valid and vote.learning)
        count_memory.updated.next = (
            0 if vote.restoring or io.selected else found if halving else survived
        )

    @always_comb
    def locate_count() -> None:
        count_write.row.next = vote.compared if halving else bias_write.row

    @always_seq(clock.clk.posedge, clock.rst)
    def choose_slot() -> None:
        if flow.deciding.taken and vote.learning:
            if wrong:
                survived.next = 1
                if least < survived:
                    current.next = spare
            elif survived != most:
                survived.next = survived + 1
        if load_current:
            current.next = load.word[slot_bits:]
        if clock.advance:
            if flow.decided.update or vote.reloaded:
                least.next = most + 1
            elif vote.comparing and vote.compared == current:
                survived.next = found
            elif vote.comparing and found < least:
                least.next = found
                spare.next = vote.compared

    return (
        aim,
        steer,
        locate_count,
        wire(current, current_shown),
        tie_low(io.is_empty),
        choose_slot,
        probes(survived=survived),
        [weight_memory(clock, slots << shift, vote.row, weight_write, m) for m in memories[:-1]],
        weight_memory(clock, slots, vote.summed, bias_write, memories[-1]),
        weight_memory(clock, slots, vote.counted, count_write, count_memory),
        restore(clock, columns, vote.sweeping, vote.row, 0, initial_weights),
        restore(
            clock, [biases, counts], vote.sweeping, vote.summed, 0, [initial_bias, initial_count]
        ),
    )


@module
def voted_store(
    context: Context, load: Load, units: Sequence[Unit], decisions: Sequence[Decision], store: Store
) -> Logic:
    """The voted rule's store: each unit's past weight vectors, with how long each lasted. They
    answer a sample that does not learn by a weighted vote.
    """
    clock, machine = context.clock, context.machine
    flow, answer, vote, size = context.flow, store.answer, Vote(machine), machine.storage.vectors
    kept = [machine.initial_kept[n * size : (n + 1) * size] for n in range(machine.units)]

    registers, rule = flow.registers, machine.rule
    assert isinstance(rule, Voted)
    at_reset = rule.initial_registers(machine)
    *slots, age = zip(at_reset, registers.values, registers.loads, strict=True)
    reloads = [*registers.loads[:-1], *(unit.count_load for unit in units)]

    @always_comb
    def finish() -> None:
        vote.reloaded.next = any(reloads)
        answer.take.next = vote.finished and clock.advance

    return (
        vote_sequencer(clock, machine, context.io, flow, store.control, vote),
        vote_age(context, *age, vote),
        [
            vector_store(context, initial, *slot, vote, load, decision.wrong, unit)
            for initial, slot, decision, unit in zip(kept, slots, decisions, units, strict=True)
        ],
        [
            tally(context, vote.learning, u.total, u.count, score)
            for u, score in zip(units, answer.totals, strict=True)
        ],
        at_least(answer.totals[0], firing_threshold(machine), answer.fires),
        finish,
        flag_delay(clock, vote.finished, answer.valid, 1),
        delay(clock, flow.decided.update, answer.updated, TALLY_STAGES),
    )


class VotedStore(Store):
    stages = TALLY_STAGES
    invariants = "voted"
    circuit = staticmethod(voted_store)

    def __init__(self, context: Context, totals: Sequence[Signed], fires: Bit) -> None:
        super().__init__(context, totals, fires)
        plain, machine = self.answer, context.machine
        scores = [signed(machine.result_format.bits, "a unit's votes") for _ in plain.totals]
        flags = (like(flag) for flag in (plain.fires, plain.take, plain.valid, plain.updated))
        self.answer = Answer(scores, *flags)
        control = self.control
        control.accepting = bit(control.accepting.meaning)
        control.repeat_sample = bit(control.repeat_sample.meaning)
        control.hold_sample = bit(control.hold_sample.meaning)
