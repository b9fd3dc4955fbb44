"""What every learning rule is built around: output units side by side, and what feeds them."""

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.counters import counters
from mark1_hdl.flow import direct_flow, replay_flow
from mark1_hdl.output_unit import output_unit
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, between, like, signed
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.schedule import Schedule
from mark1_hdl.step import step_signal, step_size
from mark1_hdl.weight_port import weight_port


@block
def datapath(
    clock: Clock,
    machine: Machine,
    schedule: Schedule,
    flow: Bundle,
    units: list[Bundle],
    io: Bundle,
) -> Logic:
    """From the sample port to the units' sums, with the weight port and the counters."""
    x = machine.input_format
    features = [between(x.lowest, x.highest) for _ in range(machine.lane_count)]
    operands = [like(feature) for feature in features]
    steps = [step_signal(machine) for _ in features]
    loaded = signed(len(io.weight_wdata))

    return (
        replay_flow(clock, machine, schedule, io, flow)
        if schedule.buffered
        else direct_flow(clock, io, flow),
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
        pack([unit.wrong for unit in units], flow.wrong),
        weight_port(clock, machine, schedule, units, flow.access, loaded, io),
        counters(clock, flow.counted, [flag for unit in units for flag in unit.saturated], io),
        pack([weight for unit in units for weight in unit.written], io.trace_weights),
    )
