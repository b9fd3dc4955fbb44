"""The averaged rule: beside each weight, the total of all the values that it has had.

Every sample that learns takes an update pass, with a step of zero if it was right, and the totals
take in the weights as that pass writes them. A sample that does not learn meets the totals.
"""

from dataclasses import replace

from myhdl import always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.datapath import datapath
from mark1_hdl.flow import flow_signals
from mark1_hdl.output_unit import unit_signals
from mark1_hdl.parts.delay import delay, flag_delay, register
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, bit, like, signed, word
from mark1_hdl.parts.wiring import wire
from mark1_hdl.result_stage import result_stage
from mark1_hdl.schedule import Schedule
from mark1_hdl.weight_store import weight_store


@block
def running_total(
    clock: Clock,
    schedule: Schedule,
    initial: tuple[int, ...],
    read_row: Sig,
    write: Bundle,
    halve: Sig,
    weight: Sig,
    total: Sig,
) -> Logic:
    old, new, more = like(total), like(total), signed(len(total) + 1)

    @always_comb
    def add() -> None:
        more.next = old + weight

    @always_comb
    def choose() -> None:
        new.next = 0 if not write.update else more >> 1 if halve else more

    return (
        add,
        choose,
        weight_store(clock, schedule, initial, read_row, write, new, False, 0, total, old),
    )


@block
def averaged_core(machine: Machine, io: Bundle) -> Logic:
    schedule, clock = Schedule.of(machine), Clock(io.clk, io.rst, advance=bit())
    flow = flow_signals(machine, io, always_update=True)
    units = [unit_signals(machine) for _ in range(machine.units)]
    any_wrong, mistaken = bit(), bit()
    flow.counted = flow.write.replace(update=bit())

    # The totals are written one step after the weights, and the bias's once a sample.
    later = replace(schedule, step_stages=schedule.step_stages + 1)
    write = Bundle(update=bit(), restore=bit(), row=like(flow.write.row))
    once = write.replace(update=bit())
    count, halve = word(machine.count_bits, machine.initial_kept[0][-1]), bit()
    last, most, lanes = machine.beats - 1, machine.count_format.highest, machine.lane_count
    half = (most + 1) // 2

    @always_comb
    def watch() -> None:
        any_wrong.next = flow.wrong != 0
        flow.counted.update.next = flow.write.update and mistaken
        once.update.next = write.update and write.row == 0
        halve.next = count == most

    @always_seq(io.clk.posedge, io.rst)
    def count_samples() -> None:
        if clock.advance and write.update and write.row == last:
            count.next = half if halve else count + 1

    totals = []
    for unit, (*initial, bias, _) in zip(units, machine.initial_kept, strict=True):
        initial += [0] * (-len(initial) % lanes)
        stores = [*((tuple(initial[i::lanes]), write) for i in range(lanes)), ((bias,), once)]
        for (start, when), weight, total in zip(stores, unit.written, unit.kept, strict=True):
            totals.append(
                running_total(clock, later, start, flow.read_row, when, halve, weight, total)
            )
        totals.append(wire(count, unit.count))

    return (
        datapath(clock, machine, schedule, flow, units, io),
        watch,
        register(io.clk, flow.judged.taken, any_wrong, mistaken),
        flag_delay(clock, flow.write.update, write.update, 1),
        flag_delay(clock, flow.write.restore, write.restore, 1),
        delay(clock, flow.write.row, write.row, 1),
        count_samples,
        totals,
        result_stage(clock, schedule, units, flow.judged.taken, flow.decided.valid, io),
        delay(clock, mistaken, io.result_updated, schedule.winner_stages),
    )


def averaged_facts(machine: Machine) -> dict[str, str]:
    return {
        "rule": f"averaged: a sample that does not learn is summed with {machine.storage.format} "
        f"totals, which halve with their count when it passes {machine.count_format.highest:,}",
        "update": f"{Schedule.of(machine).update_cost} clocks more for every sample that learns",
    }
