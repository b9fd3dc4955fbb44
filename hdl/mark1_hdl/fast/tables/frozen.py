"""A core whose tables are ROMs."""

from collections.abc import Sequence

from myhdl import always_comb

from mark1_golden import Machine
from mark1_hdl.fast.decision import DecisionLogic
from mark1_hdl.fast.frozen.datapath import frozen_answer
from mark1_hdl.fast.pipelines.flow import Adding
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.store import Store
from mark1_hdl.fast.tables.layout import Contents, initial_contents, place_signal, word_signal
from mark1_hdl.fast.tables.sums import table_accumulator
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, below, bit, signed, word
from mark1_hdl.parts.wiring import pack, unpack
from mark1_hdl.ports import CorePorts


@module
def table_rom(
    clock: Clock,
    machine: Machine,
    stages: int,
    contents: Contents,
    row: Word,
    address: Word,
    weights: Sequence[Signed],
) -> Logic:
    """One lane's tables, in a ROM whose word has a weight for each unit.

    row: the beat's number, which picks the table
    address: the address in that table
    weights: a unit's weight, a fixed number of steps later
    """
    place, fetched, held = place_signal(machine), word_signal(machine), word_signal(machine)
    return (
        pack([address, row], place),
        rom(clock.clk, contents, clock.advance, place, fetched),
        delay(clock, fetched, held, stages - 1),
        unpack(held, weights, machine.weight_format.bits, signed=True),
        probes(place=place),
    )


@module
def frozen_table_datapath(
    machine: Machine,
    pipeline: Pipeline,
    decide: DecisionLogic,
    kind_of_store: type[Store],
    io: CorePorts,
) -> Logic:
    """A perceptron whose tables are built in. It looks up each beat of addresses as it comes, and
    adds up the weights, in a pipeline that moves whenever the last result has been taken.
    """
    clock, adding, sample = Clock(io.clk, io.rst), Adding(), io.sample
    bits, units = machine.feature_format.bits, range(machine.units)
    row, at_end = below(machine.beats, "the number of the beat on offer"), bit()
    taken, first, complete = bit(), bit(), bit("a sample's last beat is on offer")
    addresses = [word(bits) for _ in range(machine.lane_count)]
    lanes = [[signed(machine.weight_format.bits) for _ in units] for _ in addresses]
    totals = [signed(machine.sum_format.bits, "a unit's sum") for _ in units]

    @always_comb
    def admit() -> None:
        sample.ready.next = clock.advance
        taken.next = sample.valid and clock.advance
        first.next = row == 0
        complete.next = sample.valid and at_end

    return (
        admit,
        counter(clock.clk, clock.rst, taken, machine.beats, row, at_end),
        unpack(sample.data, addresses, bits),
        [
            table_rom(clock, machine, pipeline.lookup_stages, contents, row, address, lane)
            for contents, address, lane in zip(
                initial_contents(machine), addresses, lanes, strict=True
            )
        ],
        flag_delay(clock, sample.valid, adding.valid, pipeline.tree_stages),
        delay(clock, first, adding.first, pipeline.tree_stages),
        [
            table_accumulator(clock, pipeline, [lane[unit] for lane in lanes], adding, totals[unit])
            for unit in units
        ],
        frozen_answer(clock, machine, pipeline, decide, complete, totals, totals, io.result),
        probes(io=io, clock=clock, row=row, totals=totals, adding=adding),
    )
