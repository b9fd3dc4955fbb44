"""The block diagram: what connects the boxes of a core that learns."""

from collections.abc import Callable, Sequence

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.fast.counters import counters
from mark1_hdl.fast.decision import DecisionLogic
from mark1_hdl.fast.initial_weights import columns_with_bias, initial_signals, restore
from mark1_hdl.fast.output_unit import Load, Unit, output_unit
from mark1_hdl.fast.pipelines.flow import Decision, Flow
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.result_stage import Answer, result_stage
from mark1_hdl.fast.step import bias_step_signal, step_signal, step_sizes
from mark1_hdl.fast.store import Core, Store
from mark1_hdl.fast.weight_port import weight_port
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, between, like
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.ports import CorePorts

StepCircuit = Callable[
    [Clock, Machine, Pipeline, Flow, Sequence[Signed], Sequence[Signed], Word, Sequence[Signed]],
    Logic,
]
"""From the features being summed, those to learn from, and the bus's rate shift, it drives each
lane's step and then the bias's."""


@block
def steps_at_fixed_rate(
    clock: Clock,
    machine: Machine,
    pipeline: Pipeline,
    flow: Flow,
    summed: Sequence[Signed],
    features: Sequence[Signed],
    rate_shift: Word,
    steps: Sequence[Signed],
) -> Logic:
    stages = pipeline.step_latency, int(pipeline.buffered)
    return step_sizes(clock, machine, *stages, features, rate_shift, steps)


@module
def datapath(
    machine: Machine,
    pipeline: Pipeline,
    decide: DecisionLogic,
    kind_of_store: type[Store],
    io: CorePorts,
    step_circuit: StepCircuit = steps_at_fixed_rate,
) -> Logic:
    """The perceptron itself. The pipeline hands each beat of a sample to the output units, which
    sum it. The decision logic compares their sums with the label, and the units that it finds wrong
    update their weights. The result stage gives the answer.
    """
    x, lanes = machine.input_format, machine.lane_count
    clock, load = Clock(io.clk, io.rst), Load(machine)
    flow = Flow(machine, prepares=pipeline.prepares_updates)
    features = [between(x.lowest, x.highest) for _ in range(lanes)]
    operands = [like(feature) for feature in features]
    update_inputs = [like(feature) for feature in features] if pipeline.delays_updates else features
    steps = [*(step_signal(machine) for _ in features), bias_step_signal(machine)]

    columns = columns_with_bias(machine.initial_weights, lanes)
    units = [
        Unit(machine, initial[start : start + lanes + 1], load)
        for initial in [initial_signals(columns, machine.weight_format.bits)]
        for start in range(0, len(columns), lanes + 1)
    ]
    memories = [lane for unit in units for lane in unit.memories]
    decisions = [Decision(machine.rule.LEARNS_FROM_STREAM) for _ in units]
    totals, deciding, decided = [unit.total for unit in units], flow.deciding, flow.decided
    deciding_totals = [
        like(t, "a unit's sum, at its decision") for t in totals if pipeline.compare_stages
    ]
    plain = Answer(
        deciding_totals or totals, decisions[0].fires, deciding.taken, decided.valid, decided.update
    )
    store = kind_of_store(machine, plain)
    initial_values = [lane.initial_value for lane in memories]
    saturated = [flag for unit in units for flag in unit.saturated]

    return (
        pipeline.circuit(
            clock, machine, pipeline, io, store.control, flow, decisions, [u.move for u in units]
        ),
        unpack(flow.beat_data, features, x.bits, x.signed),
        delay(clock, features, operands, pipeline.feature_stages),
        unpack(flow.update_data, update_inputs, x.bits, x.signed)
        if pipeline.delays_updates
        else [],
        step_circuit(clock, machine, pipeline, flow, features, update_inputs, io.rate_shift, steps),
        [output_unit(clock, machine, pipeline, flow, operands, steps, load, u) for u in units],
        decide(clock, machine, totals, deciding, decisions),
        delay(clock, totals, deciding_totals, pipeline.compare_stages) if deciding_totals else [],
        store.circuit(clock, machine, pipeline, Core(io, flow, load, units, decisions), store),
        result_stage(clock, pipeline, store.answer, io.result),
        weight_port(clock, machine, pipeline, io, flow, load, units),
        counters(clock, flow.write, store.control.counts_as_update, saturated, io),
        restore(
            clock, columns, flow.restoring, flow.read_row, pipeline.step_stages, initial_values
        ),
        pack([lane.written for lane in memories], io.trace_weights),
        probes(io=io, clock=clock, flow=flow, load=load, units=units, decisions=decisions),
        probes(features=features, operands=operands, steps=steps, totals=totals, store=store),
        probes(
            update_inputs=update_inputs, moves=[unit.move for unit in units], adding=flow.adding
        ),
    )
