"""The voted rule: each unit keeps its past weight vectors in RAM, with how long each lasted.

The core takes one sample at a time. One that learns goes through as ever, and an update is also
written to the slot with the smallest count, after which the counts are searched for the next such
slot. One that does not learn is replayed against every slot, and its sums' signs are the votes.
"""

from dataclasses import replace

from myhdl import Signal, always, always_comb, always_seq, block, enum

from mark1_golden import Machine
from mark1_hdl.comparator import at_least, firing_threshold
from mark1_hdl.datapath import datapath
from mark1_hdl.flow import flow_signals
from mark1_hdl.output_unit import unit_signals
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.signals import (
    Bundle,
    Clock,
    Logic,
    Sig,
    below,
    bit,
    index_bits,
    like,
    signed,
    word,
)
from mark1_hdl.result_stage import result_stage
from mark1_hdl.schedule import Schedule
from mark1_hdl.weight_store import weight_ram

State = enum("RESTORE", "OPEN", "BUSY", "SEARCH")


@block
def ballot(
    clock: Clock, machine: Machine, flow: Bundle, now: Bundle, unit: Bundle, score: Bundle
) -> Logic:
    """Adds up a unit's votes. For a sample that learns, the score is its plain sum."""
    positive, negative = bit(), bit()

    @always(clock.clk.posedge)
    def tally() -> None:
        if flow.judged.taken:
            positive.next = unit.total > 0
            negative.next = unit.total < 0
        if flow.judged.taken and now.learning:
            score.total.next = unit.total
        elif now.open:
            score.total.next = 0
        elif clock.advance and flow.decided.valid and not now.learning:
            if positive:
                score.total.next = score.total + unit.count
            elif negative:
                score.total.next = score.total - unit.count

    return tally, at_least(score.total, firing_threshold(machine), score.fires)


@block
def slot_keeper(
    clock: Clock, counts: list[int], flow: Bundle, now: Bundle, unit: Bundle, current: Sig, run: Sig
) -> Logic:
    """Follows the slot of the working vector and its count, and the least voted of the others."""
    most, none_yet = run.max - 1, run.max
    fewest = min(counts[1:])
    spare, least = word(len(current), counts.index(fewest, 1)), word(len(run) + 1, fewest)

    @always_seq(clock.clk.posedge, clock.rst)
    def keep() -> None:
        if flow.judged.taken and now.learning:
            if unit.wrong:
                run.next = 1
                if least < run:
                    current.next = spare
            elif run != most:
                run.next = run + 1
        if clock.advance:
            if flow.decided.update:
                least.next = none_yet
            elif now.comparing and now.compared != current and unit.count < least:
                least.next = unit.count
                spare.next = now.compared

    return keep


@block
def vector_store(
    clock: Clock,
    machine: Machine,
    schedule: Schedule,
    number: int,
    flow: Bundle,
    now: Bundle,
    unit: Bundle,
) -> Logic:
    """A unit's vectors. A weight's address is its vector and then its row."""
    vectors, lanes, row_bits = machine.vectors, machine.lane_count, (machine.beats - 1).bit_length()
    slots = 1 << index_bits(vectors)
    kept = list(machine.initial_kept[number * vectors :][:vectors])
    kept += [(0,) * len(kept[0])] * (slots - vectors)
    padding = (0,) * ((lanes << row_bits) - machine.inputs)
    weights = [w for vector in kept for w in (*vector[:-2], *padding)]
    biases, counts = ([vector[i] for vector in kept] for i in (-2, -1))

    current, run, recorded = below(slots), word(machine.count_bits, counts[0]), like(unit.count)
    by_row = Bundle(update=bit(), restore=now.restoring, row=like(now.address))
    by_vector = by_row.replace(row=below(slots))
    counting = by_vector.replace(update=bit())

    @always_comb
    def steer() -> None:
        by_row.update.next = unit.up or unit.down
        by_row.row.next = now.restored if now.restoring else current << row_bits | flow.write.row
        by_vector.row.next = now.restored >> row_bits if now.restoring else current
        counting.update.next = flow.decided.valid and now.learning
        recorded.next = 0 if now.restoring else run

    stores = [
        *(
            (weights[i::lanes], now.address, by_row, unit.moved[i], unit.kept[i])
            for i in range(lanes)
        ),
        (biases, now.summed, by_vector, unit.moved[-1], unit.kept[-1]),
        (counts, now.counted, counting, recorded, unit.count),
    ]
    prompt = replace(schedule, step_stages=0, block_ram=False)
    return (
        steer,
        slot_keeper(clock, counts[:vectors], flow, now, unit, current, run),
        [
            weight_ram(clock, prompt, tuple(initial), address, write, value, False, 0, out)
            for initial, address, write, value, out in stores
        ],
    )


@block
def voting_order(
    clock: Clock, machine: Machine, flow: Bundle, io: Bundle, core: Bundle, now: Bundle
) -> Logic:
    """Lets one sample in, and says which vector is being summed, counted, searched or restored."""
    clk, rst, vectors = clock.clk, clock.rst, machine.vectors
    row_bits, state = (machine.beats - 1).bit_length(), Signal(State.RESTORE)
    taken, replaying, tallying, searching, sweeping, stepping = (bit() for _ in range(6))
    row, issued, slot, sweep = (
        below(machine.beats),
        below(vectors),
        below(vectors),
        like(now.address),
    )
    last_row, last_issued, last_slot, last_sweep = (bit() for _ in range(4))
    asked, ended = below(vectors), bit()

    @always_comb
    def decode() -> None:
        now.open.next = state == State.OPEN and not now.finished
        searching.next = state == State.SEARCH
        sweeping.next = state == State.RESTORE
        asked.next = io.weight_vector - 1

    @always_comb
    def steer() -> None:
        io.sample_ready.next = core.sample_ready and now.open
        core.sample_valid.next = io.sample_valid and now.open
        taken.next = io.sample_valid and core.sample_ready and now.open
        replaying.next = clock.advance and flow.replay.passed and not now.learning
        tallying.next = (flow.judged.taken and not now.learning) or (clock.advance and searching)
        stepping.next = clock.advance and sweeping
        ended.next = flow.decided.valid and slot == 0
        flow.replay.again.next = not (now.learning or last_issued)
        flow.replay.unfinished.next = slot != 0
        flow.access.barred.next = not now.open
        now.summed.next = sweep >> row_bits if sweeping else asked if flow.access.quiet else issued
        now.counted.next = sweep >> row_bits if sweeping else asked if flow.access.quiet else slot

    @always_comb
    def locate() -> None:
        now.address.next = sweep if sweeping else now.summed << row_bits | flow.read_row

    @always_seq(clk.posedge, rst)
    def sequence() -> None:
        if taken:
            now.learning.next = io.sample_learn
        if taken and last_row:
            state.next = State.BUSY
        elif clock.advance:
            if ended:
                state.next = State.SEARCH if flow.decided.update else State.OPEN
            elif (sweeping and last_sweep) or (searching and last_slot):
                state.next = State.OPEN

    return (
        decode,
        steer,
        locate,
        sequence,
        counter(clk, rst, taken, machine.beats, row, last_row),
        counter(clk, rst, replaying, vectors, issued, last_issued),
        counter(clk, rst, tallying, vectors, slot, last_slot),
        counter(clk, rst, stepping, sweep.max, sweep, last_sweep),
        flag_delay(clock, sweeping, now.restoring, 1),
        delay(clock, sweep, now.restored, 1),
        flag_delay(clock, searching, now.comparing, 1),
        delay(clock, slot, now.compared, 1),
        flag_delay(clock, ended, now.finished, 1),
    )


@block
def voted_core(machine: Machine, io: Bundle) -> Logic:
    schedule, clock = Schedule.of(machine), Clock(io.clk, io.rst, advance=bit())
    flow = flow_signals(machine, io)
    flow.replay = flow.replay.replace(again=bit(), unfinished=bit())
    flow.access.barred = bit()
    core = io.replace(sample_valid=bit(), sample_ready=bit())
    units = [unit_signals(machine) for _ in range(machine.units)]
    scores = [Bundle(total=signed(machine.result_format.bits), fires=bit()) for _ in units]
    address = word(index_bits(machine.vectors) + (machine.beats - 1).bit_length())
    now = Bundle(
        **{name: bit() for name in ("open", "learning", "finished", "comparing", "restoring")},
        **{name: below(machine.vectors) for name in ("summed", "counted", "compared")},
        address=address,
        restored=like(address),
    )
    take, valid = bit(), bit()

    @always_comb
    def finish() -> None:
        take.next = now.finished and clock.advance

    return (
        datapath(clock, machine, schedule, flow, units, core),
        voting_order(clock, machine, flow, io, core, now),
        [
            vector_store(clock, machine, schedule, n, flow, now, unit)
            for n, unit in enumerate(units)
        ],
        [ballot(clock, machine, flow, now, *pair) for pair in zip(units, scores, strict=True)],
        finish,
        flag_delay(clock, now.finished, valid, 1),
        result_stage(clock, schedule, scores, take, valid, io),
        delay(clock, flow.decided.update, io.result_updated, 2 + schedule.winner_stages),
    )


def voted_facts(machine: Machine) -> dict[str, str]:
    schedule = Schedule.of(machine)
    return {
        "rule": f"voted: a sample that does not learn gives the votes of {machine.vectors} "
        "vectors, as whole numbers, in place of sums",
        "latency": f"{schedule.latency + 2} clocks for a sample that learns, "
        f"and {(machine.vectors - 1) * machine.beats} more for a vote",
        "throughput": "one sample at a time",
        "update": f"about {max(machine.vectors, machine.beats)} clocks more",
    }
