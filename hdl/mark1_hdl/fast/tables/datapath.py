"""The block diagram of a core whose tables learn."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.output_unit import Load
from mark1_hdl.fast.outputs import outputs
from mark1_hdl.fast.pipelines.flow import Decision, Flow, Write
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.rule_blocks import RuleBlocks
from mark1_hdl.fast.step import bias_step_signal
from mark1_hdl.fast.tables.lane import Change, TableLane, table_lane
from mark1_hdl.fast.tables.restorer import Restore, initial_signals, table_restorer
from mark1_hdl.fast.tables.sums import table_accumulator
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Logic,
    Signed,
    Word,
    bit,
    bundle_like,
    fixed,
    like,
    signed,
)
from mark1_hdl.parts.spare_class import ranked_signals, spare_classes
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import CorePorts


class TableUnit(Bundle):
    """One output unit's share of every lane."""

    def __init__(self, lanes: Sequence[TableLane], number: int, total: Signed) -> None:
        self.weights = [lane.weights[number] for lane in lanes]
        self.bias = fixed(self.weights[0])
        self.total = total
        self.saturated = [lane.saturated[number] for lane in lanes]
        self.written = [*(lane.written[number] for lane in lanes), self.bias]
        self.selected = bit("1: the weight port loads one of this unit's weights")

    @property
    def slots(self) -> list[Signed]:
        return [*self.weights, self.bias]


@block
def address_mux(machine: Machine, flow: Flow, index: Word, addresses: list[Word]) -> Logic:
    streamed, bits = [like(address, "") for address in addresses], machine.feature_format.bits

    @always_comb
    def choose() -> None:
        """The weight port borrows the read address between samples."""
        for i in range(len(addresses)):
            addresses[i].next = index[bits:] if flow.access.reading else streamed[i]

    return unpack(flow.update_data, streamed, bits), choose


@block
def write_control(
    write: Write,
    restore: Restore,
    load: Load,
    selected: list[Bit],
    changes: Sequence[Change],
    stores: list[Bit],
) -> Logic:
    keeps, loaded = [change.keep for change in changes], [change.loaded for change in changes]

    @always_comb
    def decode_units() -> None:
        for i in range(len(keeps)):
            keeps[i].next = not (selected[i] or restore.write)
            loaded[i].next = load.value if selected[i] else 0

    @always_comb
    def decode_lanes() -> None:
        for i in range(len(stores)):
            stores[i].next = write.update or (any(selected) and load.slot == i)

    return decode_units, decode_lanes


@block
def spare_step(write: Write, beats: int, step: Signed, short_step: Signed) -> Logic:
    @always_comb
    def gate() -> None:
        """A lane that has no table in the last beat keeps zeros there."""
        short_step.next = 0 if write.row == beats - 1 else step

    return gate


@module
def table_datapath(pipeline: Pipeline, rule: RuleBlocks, io: CorePorts) -> Logic:
    """The perceptron behind its tables. The pipeline hands each beat of addresses to the lanes,
    and each unit adds up the weights that they find. The decision logic compares the sums with the
    label. For an update the same words are read again, and written back with the wrong units'
    weights moved.
    """
    machine = pipeline.machine
    context, load, restore = Context(pipeline, io, restores=False), Load(machine), Restore(machine)
    clock, flow, control = context.clock, context.flow, context.control
    row = like(flow.read_row, "the number of the beat just fetched")
    lanes = [TableLane(pipeline, initial) for initial in initial_signals(machine)]
    totals = [signed(machine.sum_format.bits, "a unit's sum") for _ in range(machine.units)]
    units = [TableUnit(lanes, number, total) for number, total in enumerate(totals)]
    changes, decisions = [Change(machine) for _ in units], [Decision(True) for _ in units]
    ranked = ranked_signals(machine, totals)
    store = rule.store(context, ranked, decisions[0].fires)
    control.accepting = bit("the tables have been restored since the last reset")

    step = bias_step_signal(machine)
    short_step, spare_lanes = signed(len(step)), -machine.features % len(lanes)
    steps = [step] * (len(lanes) - spare_lanes) + [short_step] * spare_lanes
    moves, selected = [change.move for change in changes], [unit.selected for unit in units]
    early_moves = [bundle_like(move) for move in moves] if pipeline.prepares_updates else moves
    # A delayed update's shift comes with its beat. Any other stands still for the whole pass.
    shift = like(flow.update_shift, "") if pipeline.delays_updates else flow.update_shift
    addresses = [lane.address for lane in lanes]

    return (
        pipeline.circuit(context, decisions, early_moves),
        delay(clock, early_moves, moves, 1) if pipeline.prepares_updates else [],
        (
            delay(clock, flow.update_shift, shift, pipeline.step_stages - 1),
            unpack(flow.beat_data, [lane.sum_address for lane in lanes], len(addresses[0])),
        )
        if pipeline.delays_updates
        else [],
        delay(clock, flow.read_row, row, 1),
        address_mux(machine, flow, io.weight.index, addresses),
        [
            table_lane(context, row, size, changes, restore, lane)
            for size, lane in zip(steps, lanes, strict=True)
        ],
        [
            table_accumulator(clock, pipeline, list(weights), flow.adding, total)
            for total, *weights in zip(totals, *(lane.sum_weights for lane in lanes), strict=True)
        ],
        spare_classes(totals, ranked),
        rule.decide(clock, machine, ranked, flow.deciding, decisions),
        rule.table_step(context, shift, step),
        spare_step(flow.write, machine.beats, step, short_step),
        write_control(flow.write, restore, load, selected, changes, [lane.store for lane in lanes]),
        outputs(context, ranked, store, load, units),
        table_restorer(
            io.clk, io.rst, machine, restore, [lane.initial for lane in lanes], control.accepting
        ),
        probes(decisions=decisions, moves=moves),
        probes(operands=[lane.sum_address for lane in lanes], update_inputs=addresses),
        probes(restore=restore, restored=control.accepting),
        shown("inputs", address=[lane.sum_address for lane in lanes]),
    )
