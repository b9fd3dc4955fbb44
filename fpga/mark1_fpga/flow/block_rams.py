"""The block RAMs that a core takes, from the shapes of its memories."""

from functools import reduce
from operator import and_, or_

from mark1_golden import Machine
from mark1_golden.machine import BUSES
from mark1_hdl import pipeline_of
from mark1_hdl.buses.sample_queue import queue_depth
from mark1_hdl.families.block_rams import BlockRam
from mark1_hdl.fast.pipelines.replay.sample_buffer import Ring
from mark1_hdl.fast.tables.layout import depth_of, initial_contents, is_trained, width_of

DEEP = 512
"""Synthesis puts a memory of this many rows in block RAM, on every part."""


def estimated_blocks(machine: Machine, rams: BlockRam) -> int:
    """For a core with tables."""
    copies = 1 + (machine.learns and is_trained(machine)) + (machine.delay > 0)
    tables = copies * machine.lane_count * rams.holding(*table_memory(machine))
    return tables + sum(rams.chosen_for(*shape) for shape in other_memories(machine))


def serial_memory(machine: Machine) -> tuple[int, int]:
    """The depth and width of the one memory that holds a serial core's weights."""
    return machine.units * machine.weights_per_unit, machine.weight_format.bits


def table_memory(machine: Machine) -> tuple[int, int]:
    """The depth and width of each lane's."""
    return serial_memory(machine) if machine.serial else (depth_of(machine), width_of(machine))


def fewest_blocks(machine: Machine, rams: BlockRam) -> int:
    """For any core: what its deep memories would take if they wasted no bit of a block."""
    shapes = [*other_memories(machine), *_weight_memories(machine)]
    bits = sum(depth * width for depth, width in shapes if depth >= DEEP)
    return -(-bits // max(depth * width for depth, width in rams.shapes))


def _weight_memories(machine: Machine) -> list[tuple[int, int]]:
    """The depths and widths, with all lanes and units side by side."""
    shapes, storage = [], machine.storage
    if machine.tables:
        if machine.learns:
            shapes.append((depth_of(machine), machine.lane_count * width_of(machine)))
        if is_trained(machine):  # Synthesis leaves out a bit that is the same in all of a ROM.
            varying = (reduce(or_, rom) ^ reduce(and_, rom) for rom in initial_contents(machine))
            shapes.append((depth_of(machine), sum(bits.bit_count() for bits in varying)))
    elif machine.learns:
        weights = machine.lane_count * machine.units
        shapes.append((machine.beats, weights * machine.weight_format.bits))
        shapes.append((storage.vectors * machine.beats, weights * storage.format.bits))
    return shapes


def other_memories(machine: Machine) -> list[tuple[int, int]]:
    """The depths and widths of a pipeline's sample buffer, and a bus's and the trainer's RAMs."""
    addresses = machine.lane_count * machine.feature_format.bits
    label = (machine.classes - 1).bit_length()
    shapes = []
    if machine.delay:
        shapes.append((1 << (machine.delay * machine.beats).bit_length(), addresses))
    elif machine.learns and not machine.serial:
        shapes.append((Ring(pipeline_of(machine)).head.max, addresses + label + 1))
    if machine.has_bus:
        beat = machine.port_lanes * machine.sensor_format.bits
        shapes.append((queue_depth(machine), beat + label + 2))
    if BUSES[machine.bus] == "registers" and machine.units > 1:
        shapes.append((machine.units, machine.result_format.bits))
    if machine.memory:
        rows = machine.memory << (machine.beats - 1).bit_length()
        shapes += [(rows, addresses), (machine.memory, label)]
    return shapes
