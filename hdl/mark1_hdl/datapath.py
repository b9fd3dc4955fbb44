"""What every learning rule is built around: output units side by side, and what feeds them."""

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.counters import counters
from mark1_hdl.flow import direct_flow, replay_flow
from mark1_hdl.output_unit import output_unit
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Bundle, Clock, Logic, Sig, between, like, signed
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.schedule import Schedule
from mark1_hdl.step import (
    bias_step_signal,
    shifted_bias_step,
    shifted_step,
    step_signal,
    step_size,
)
from mark1_hdl.weight_port import weight_port


@block
def shifted_steps(
    clock: Clock,
    machine: Machine,
    schedule: Schedule,
    features: list[Sig],
    rate_shift: Sig,
    steps: list[Sig],
) -> Logic:
    """A step for each lane, and then the bias's."""
    return (
        [
            shifted_step(clock, machine, schedule.step_latency, feature, rate_shift, step)
            for feature, step in zip(features, steps, strict=False)
        ],
        shifted_bias_step(clock, machine, int(schedule.buffered), rate_shift, steps[-1]),
    )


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
    if machine.has_rate_shift:
        steps.append(bias_step_signal(machine))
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
        shifted_steps(clock, machine, schedule, features, io.rate_shift, steps)
        if machine.has_rate_shift
        else [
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
