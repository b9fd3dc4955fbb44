"""The block RAMs that a core takes, from the shapes of its memories."""

from functools import reduce
from operator import and_, or_

from mark1_golden import Machine
from mark1_golden.machine import BUSES
from mark1_hdl import pipeline_of
from mark1_hdl.buses.sample_queue import queue_depth
from mark1_hdl.families.block_rams import BlockRam, Memory
from mark1_hdl.rules import circuit_of

DEEP = 512
"""Synthesis puts a memory of this many rows in block RAM, on every part."""


def estimated_blocks(machine: Machine, rams: BlockRam) -> int:
    """If all its weights are in block RAM, as tables are."""
    weights = sum(m.copies * rams.holding(m.depth, m.width) for m in weight_memories(machine))
    return weights + sum(rams.chosen_for(m.depth, m.width) for m in other_memories(machine))


def fewest_blocks(machine: Machine, rams: BlockRam) -> int:
    """For any core: what its deep memories would take if they wasted no bit of a block."""
    memories = *other_memories(machine), *weight_memories(machine)
    bits = sum(memory.depth * _least_width(memory) for memory in memories if memory.depth >= DEEP)
    return -(-bits // max(depth * width for depth, width in rams.shapes))


def _least_width(memory: Memory) -> int:
    """Of all its copies. Synthesis leaves out a bit that is the same in every word of a ROM."""
    if not memory.is_rom:
        return memory.copies * memory.width
    varying = (reduce(or_, words) ^ reduce(and_, words) for words in memory.contents())
    return sum((bits % (1 << memory.width)).bit_count() for bits in varying)


def weight_memories(machine: Machine) -> list[Memory]:
    return circuit_of(machine).memories(pipeline_of(machine))


def other_memories(machine: Machine) -> list[Memory]:
    """The RAMs of the pipeline, the bus and the trainer."""
    label = (machine.classes - 1).bit_length()
    memories = [*pipeline_of(machine).sample_memories]
    if machine.has_bus:
        beat = machine.port_lanes * machine.sensor_format.bits
        memories.append(Memory(queue_depth(machine), beat + label + 2))
    if BUSES[machine.bus] == "registers" and machine.units > 1:
        memories.append(Memory(machine.units, machine.result_format.bits))
    if machine.memory:
        rows = machine.memory << (machine.beats - 1).bit_length()
        beat = machine.lane_count * machine.feature_format.bits
        memories += [Memory(rows, beat), Memory(machine.memory, label)]
    return memories
