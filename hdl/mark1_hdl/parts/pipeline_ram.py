"""A RAM that is read in every clock of the pipeline, with or without an output register."""

from collections.abc import Callable
from dataclasses import dataclass

from myhdl import block

from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import module, vendor_cell
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.signals import Bit, Clock, Logic, Sig, Word, like

Writing = tuple[Bit, Word, Sig]
"""A write port: its enable, address and data."""
RamCell = Callable[[int, int, bool], str]
"""From a depth, a width and `in_block_ram`: a family's Verilog for `block_ram`, or none."""


@dataclass(frozen=True)
class RamStyle:
    in_block_ram: bool = False
    """Ask for block RAM even where LUT RAM would do."""
    output_stages: int = 0
    """1: the word comes a clock later, from a register."""
    cell: RamCell | None = None
    """How that register goes inside the block RAM."""


PLAIN = RamStyle()


@block
def pipeline_ram(
    clock: Clock, depth: int, style: RamStyle, writing: Writing, read_address: Word, read_data: Sig
) -> Logic:
    write, write_address, write_data = writing
    if style.output_stages and style.cell:
        if cell := style.cell(depth, len(read_data), style.in_block_ram):
            return block_ram(clock, depth, cell, *writing, read_address, read_data)
    fetched = like(read_data, "the word in the RAM's read register")
    return (
        ram(
            clock.clk,
            depth,
            write=write,
            write_address=write_address,
            write_data=write_data,
            read=clock.advance,
            read_address=read_address,
            read_data=fetched if style.output_stages else read_data,
            in_block_ram=style.in_block_ram,
        ),
        delay(clock, fetched, read_data, 1) if style.output_stages else [],
    )


@module
def block_ram(
    clock: Clock,
    depth: int,
    cell: str,
    write: Bit,
    write_address: Word,
    write_data: Sig,
    read_address: Word,
    read_data: Sig,
) -> Logic:
    """A block RAM with its own output register, which is several times as quick as its array.

    write: 1: store `write_data`
    write_address: where to store it
    write_data: the word to store
    read_address: the word to fetch
    read_data: that word, two clocks later
    """
    writing = write, write_address, write_data
    portable = RamStyle(in_block_ram=True, output_stages=1)
    return pipeline_ram(clock, depth, portable, writing, read_address, read_data), vendor_cell(cell)
