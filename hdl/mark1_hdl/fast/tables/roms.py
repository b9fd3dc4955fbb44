"""Tables that are built in as ROMs."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_hdl.fast.frozen.datapath import Beat, FixedWeights
from mark1_hdl.fast.pipelines.flow import Adding
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.tables.layout import Contents, initial_contents, place_signal, word_signal
from mark1_hdl.fast.tables.sums import table_accumulator
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.ram import rom
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, bit, signed, word
from mark1_hdl.parts.wiring import pack, unpack


@module
def table_rom(
    clock: Clock,
    pipeline: Pipeline,
    contents: Contents,
    row: Word,
    address: Word,
    weights: Sequence[Signed],
) -> Logic:
    """One lane's tables, in a ROM whose word has a weight for each unit.

    row: the beat's number, which picks the table
    address: the address in that table
    weights: a unit's weight, a fixed number of stages later
    """
    machine = pipeline.machine
    place, fetched, held = place_signal(machine), word_signal(machine), word_signal(machine)
    return (
        pack([address, row], place),
        rom(clock.clk, contents, clock.advance, place, fetched),
        delay(clock, fetched, held, pipeline.lookup_stages - 1),
        unpack(held, weights, machine.weight_format.bits, signed=True),
        probes(place=place),
    )


@block
def looked_up_sums(clock: Clock, pipeline: Pipeline, beat: Beat, totals: Sequence[Signed]) -> Logic:
    """Looks up each beat of addresses as it comes, and adds up the weights."""
    machine, adding, first = pipeline.machine, Adding(), bit()
    bits = machine.feature_format.bits
    features = [word(bits) for _ in range(machine.lane_count)]
    lanes = [[signed(machine.weight_format.bits) for _ in totals] for _ in features]

    @always_comb
    def watch() -> None:
        first.next = beat.row == 0

    return (
        watch,
        unpack(beat.data, features, bits),
        [
            table_rom(clock, pipeline, contents, beat.row, address, lane)
            for contents, address, lane in zip(
                initial_contents(machine), features, lanes, strict=True
            )
        ],
        flag_delay(clock, beat.valid, adding.valid, pipeline.tree_stages),
        delay(clock, first, adding.first, pipeline.tree_stages),
        [
            table_accumulator(clock, pipeline, [lane[unit] for lane in lanes], adding, total)
            for unit, total in enumerate(totals)
        ],
        probes(adding=adding, features=features),
        shown("inputs", address=features),
    )


TABLE_ROMS = FixedWeights(looked_up_sums)
