"""Rosenblatt's rule: the datapath as it is, and plain epochs."""

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.datapath import datapath
from mark1_hdl.flow import flow_signals
from mark1_hdl.output_unit import unit_signals
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, bit
from mark1_hdl.parts.wiring import tie
from mark1_hdl.result_stage import result_stage
from mark1_hdl.schedule import Schedule
from mark1_hdl.trainer.cursor import cursor_signals
from mark1_hdl.trainer.epochs import epochs


@block
def classic_core(machine: Machine, io: Bundle) -> Logic:
    schedule, clock = Schedule.of(machine), Clock(io.clk, io.rst, advance=bit())
    flow = flow_signals(machine, io)
    units = [unit_signals(machine) for _ in range(machine.units)]
    return (
        datapath(clock, machine, schedule, flow, units, io),
        result_stage(clock, schedule, units, flow.judged.taken, flow.decided.valid, io),
        delay(clock, flow.decided.update, io.result_updated, schedule.winner_stages),
    )


@block
def classic_program(machine: Machine, io: Bundle, run: Bundle) -> Logic:
    order = cursor_signals(run.feed.number)

    @always_comb
    def connect() -> None:
        run.feed.valid.next = order.valid
        run.feed.number.next = order.number
        run.feed.learn.next = True
        order.ready.next = run.feed.ready

    access = run.access
    unused = [run.rewind, *vars(run.peek).values()]
    unused += [access.valid, access.write, access.unit, access.index, access.wdata]
    return epochs(machine, io, run, order, False, run.finished), connect, tie(io.clk, unused)
