"""The learning core: output units side by side, and what feeds and reads them."""

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.counters import counters
from mark1_hdl.flow import direct_flow, flow_signals, replay_flow
from mark1_hdl.output_unit import output_unit, unit_signals
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, between, bit, like, signed, word
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.result_stage import result_stage
from mark1_hdl.schedule import Schedule
from mark1_hdl.step import step_signal, step_size
from mark1_hdl.weight_port import weight_port


@block
def learning_core(machine: Machine, io: Bundle) -> Logic:
    """`io` holds the ports that `core_ports` lists."""
    schedule, x = Schedule.of(machine), machine.input_format
    clock = Clock(io.clk, io.rst, advance=bit())
    flow = flow_signals(machine, io)
    features = [between(x.lowest, x.highest) for _ in range(machine.lane_count)]
    operands = [like(feature) for feature in features]
    steps = [step_signal(machine) for _ in features]
    units = [unit_signals(machine) for _ in range(machine.units)]
    wrong, loaded = word(len(units)), signed(len(io.weight_wdata))

    return (
        replay_flow(clock, machine, schedule, io, wrong, flow)
        if schedule.buffered
        else direct_flow(clock, io, wrong, flow),
        unpack(flow.data, features, x.bits, x.signed),
        [
            delay(clock, f, o, schedule.operand_stages)
            for f, o in zip(features, operands, strict=True)
        ],
        [
            step_size(clock, machine, schedule.step_stages, feature, step)
            for feature, step in zip(features, steps, strict=True)
        ],
        [
            output_unit(clock, machine, schedule, number, flow, operands, steps, loaded, unit)
            for number, unit in enumerate(units)
        ],
        pack([unit.wrong for unit in units], wrong),
        result_stage(clock, schedule, units, flow.judged.taken, flow.decided.valid, io),
        delay(clock, flow.decided.update, io.result_updated, schedule.winner_stages),
        weight_port(clock, machine, schedule, units, flow.access, loaded, io),
        counters(clock, flow.write, [flag for unit in units for flag in unit.saturated], io),
        pack([weight for unit in units for weight in unit.written], io.trace_weights),
    )
