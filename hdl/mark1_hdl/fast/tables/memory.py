"""The RAM that holds one lane's tables."""

from myhdl import always_comb, block

from mark1_hdl.families.block_rams import Memory
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.initial_weights import is_trained
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.tables.layout import depth_of, initial_contents, width_of
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import probes
from mark1_hdl.parts.pipeline_ram import RamStyle, Writing, pipeline_ram
from mark1_hdl.parts.select import mux
from mark1_hdl.parts.signals import Logic, Word, bit, like

LUT_RAM_WORDS = 64
"""Left to itself, synthesis would spend LUTs on deeper tables too, while block RAMs stand idle."""


def table_memories(pipeline: Pipeline) -> list[Memory]:
    """A lane has a RAM if it learns, or two with --delay, and a ROM if it is trained."""
    machine = pipeline.machine
    depth, width, lanes = depth_of(machine), width_of(machine), machine.lane_count
    ram = Memory(depth, width, lanes * (1 + pipeline.delays_updates), depth > LUT_RAM_WORDS)
    rom = Memory(depth, width, lanes, is_rom=True, contents=lambda: initial_contents(machine))
    return [ram] * machine.learns + [rom] * is_trained(machine)


@block
def table_memory(
    context: Context, bypassed: int, writing: Writing, read_place: Word, found: Word
) -> Logic:
    """`found` is the word at `read_place`, one or two clocks later.

    It includes what is written there in the first `bypassed` of those clocks.
    """
    clock = context.clock
    stages, (write, write_place, new) = context.pipeline.step_stages, writing
    fetched, latest, newer, last_written = (like(found, "") for _ in range(4))
    late_place = like(read_place, "")
    hits, hit_before, hits_late = bit("the word is written as it is read"), bit(), bit()

    @always_comb
    def compare() -> None:
        hits.next = write and write_place == read_place
        hits_late.next = bypassed > 1 and write and write_place == late_place

    depth = depth_of(context.machine)
    in_block_ram = depth > LUT_RAM_WORDS
    published = probes(read_place=read_place, late_place=late_place, latest=latest, found=found)
    if not bypassed:
        # No vendor's cell: with the block RAM's own output register, tables were 6% slower.
        style = RamStyle(in_block_ram, stages - 1)
        return pipeline_ram(clock, depth, style, writing, read_place, found), published
    return (
        pipeline_ram(clock, depth, RamStyle(in_block_ram), writing, read_place, fetched),
        compare,
        delay(clock, [hits, new, read_place], [hit_before, last_written, late_place], 1),
        mux(hit_before, [last_written], [fetched], [latest]),
        mux(hits_late, [new], [latest], [newer]),
        delay(clock, newer, found, stages - 1),
        published,
    )
