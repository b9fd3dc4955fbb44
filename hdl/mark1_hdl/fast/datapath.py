"""The block diagram: what connects the boxes of a core that learns."""

from mark1_hdl.families.block_rams import Memory
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.initial_weights import columns_with_bias, initial_signals, is_trained, restore
from mark1_hdl.fast.output_unit import Load, Unit, output_unit
from mark1_hdl.fast.outputs import outputs
from mark1_hdl.fast.pipelines.flow import Decision
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.rule_blocks import RuleBlocks
from mark1_hdl.fast.step import bias_step_signal, step_signal
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.signals import Logic, between, like
from mark1_hdl.parts.spare_class import ranked_signals, spare_classes
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import CorePorts


@module
def datapath(pipeline: Pipeline, rule: RuleBlocks, io: CorePorts) -> Logic:
    """The perceptron itself. The pipeline hands each beat of a sample to the output units, which
    sum it. The decision logic compares their sums with the label, and the units that it finds wrong
    update their weights. The result stage gives the answer.
    """
    machine = pipeline.machine
    x, lanes = machine.input_format, machine.lane_count
    context, load = Context(pipeline, io), Load(machine)
    clock, flow = context.clock, context.flow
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
    decisions = [Decision(machine.rule.LEARNS_FROM_STREAM) for _ in units]
    totals, moves = [unit.total for unit in units], [unit.move for unit in units]
    ranked = ranked_signals(machine, totals)
    store = rule.store(context, ranked, decisions[0].fires)
    initial_values = [lane.initial_value for unit in units for lane in unit.memories]

    return (
        pipeline.circuit(context, decisions, moves),
        unpack(flow.beat_data, features, x.bits, x.signed),
        delay(clock, features, operands, pipeline.feature_stages),
        unpack(flow.update_data, update_inputs, x.bits, x.signed)
        if pipeline.delays_updates
        else [],
        rule.steps(context, features, update_inputs, steps),
        [output_unit(context, operands, steps, load, unit) for unit in units],
        spare_classes(totals, ranked),
        rule.decide(clock, machine, context.signs or ranked, flow.deciding, decisions),
        store.circuit(context, load, units, decisions, store),
        outputs(context, ranked, store, load, units),
        restore(
            clock, columns, flow.restoring, flow.read_row, pipeline.step_stages, initial_values
        ),
        probes(features=features, operands=operands, update_inputs=update_inputs, steps=steps),
        probes(decisions=decisions, moves=moves),
        shown("inputs", input=operands),
    )


def weight_memories(pipeline: Pipeline) -> list[Memory]:
    """Each lane of each unit has RAMs for its weights and for any vectors that the rule stores, and
    ROMs for their initial values. A single row is a register."""
    machine, (vectors, stored) = pipeline.machine, pipeline.machine.storage
    shapes = (machine.beats, machine.weight_format.bits), (vectors * machine.beats, stored.bits)
    copies, in_block_ram = machine.lane_count * machine.units, pipeline.rams.in_block_ram
    rams = [Memory(depth, width, copies, in_block_ram) for depth, width in shapes if depth > 1]
    return rams + [ram._replace(is_rom=True) for ram in rams if is_trained(machine)]
