"""A learning core's cost, estimated without synthesis, for the cores that `mark1 tune` compares.

DSPs and block RAMs are counted from the circuit's shapes. LUTs are a weighted sum of its parts,
with weights from synthesis runs. `bench/estimates.py` checks them, and fits new ones.
"""

from typing import NamedTuple

from mark1_fpga.flow.block_rams import other_memories
from mark1_fpga.flow.fit import dsps_of
from mark1_fpga.flow.targets import Target
from mark1_golden import Machine
from mark1_hdl import pipeline_of
from mark1_hdl.families.block_rams import lut_rams_holding
from mark1_hdl.fast.tables.layout import depth_of, width_of
from mark1_hdl.fast.tables.memory import LUT_RAM_WORDS
from mark1_hdl.layers import layer_cost

FEWEST_BITS_IN_A_BLOCK = 65
"""Synthesis builds a smaller memory from flip-flops, on a part with no LUT RAM."""


USABLE_LUTS = {"synth_ecp5": 0.75, "synth_ice40": 0.6}
"""The share that an estimate may reach. On the iCE40, a flip-flop of its own takes a LUT's cell."""


class Parts(NamedTuple):
    """How many a core has of each, or how many LUTs one of each takes."""

    rate_controls: float
    sum_bits: float
    weight_bits: float
    """Of the weights that are read in one clock, as are `table_bits`."""
    table_bits: float
    layer_luts: float
    """As the layers themselves estimate them."""
    lut_rams: float
    """Of 16 x 4 bits."""
    multiplier_bits: float
    """One operand's times the other's, on a part with no DSP."""


LUTS_EACH = Parts(580, 9.5, 5.7, 6.8, 1.0, 11.8, 2.2)


class Estimate(NamedTuple):
    luts: int
    dsps: int
    brams: int


def estimated(machine: Machine, target: Target) -> Estimate:
    costs = zip(parts_of(machine, target), LUTS_EACH, strict=True)
    luts = int(round(sum(count * each for count, each in costs), -1))
    brams = sum(blocks for *_, blocks in _memories(machine, target))
    return Estimate(luts, dsps_of(machine, target), brams)


def shortages(cost: Estimate, target: Target) -> list[str]:
    """What the part has too little of, as in "40 DSPs"."""
    usable = USABLE_LUTS[target.synthesis.split()[0]]
    room = usable * target.luts, target.dsps, target.brams
    needs = zip(cost, room, ("LUTs", "DSPs", "block RAMs"), strict=True)
    return [f"{needed:,} {name}" for needed, available, name in needs if needed > available]


def parts_of(machine: Machine, target: Target) -> Parts:
    tables, storage = machine.tables, machine.storage
    bits = machine.weight_format.bits + storage.vectors * storage.format.bits
    bits_read = machine.lane_count * machine.units * bits
    small = [(depth, width) for depth, width, blocks in _memories(machine, target) if not blocks]
    lut_rams = sum(lut_rams_holding(*shape) for shape in small)
    multiplier = storage.format.bits * machine.input_format.bits
    return Parts(
        rate_controls=machine.rule.SETS_RATE,
        sum_bits=machine.units * machine.sum_format.bits,
        weight_bits=0 if tables else bits_read,
        table_bits=bits_read if tables else 0,
        layer_luts=layer_cost(machine, target.dsp_bits).luts,
        lut_rams=lut_rams if target.block_ram.worth_in_lut_rams else 0,
        multiplier_bits=0 if target.dsps else _multipliers(machine) * multiplier,
    )


def _multipliers(machine: Machine) -> int:
    return 0 if machine.input_format.bits == 1 else machine.lane_count * machine.units


def _memories(machine: Machine, target: Target) -> list[tuple[int, int, int]]:
    """The depth, the width and the block RAMs of each."""
    rams, storage = target.block_ram, machine.storage

    def placed(depth: int, width: int, in_block_ram: bool = False) -> tuple[int, int, int]:
        if in_block_ram:
            return depth, width, rams.holding(depth, width)
        is_tiny = depth * width < FEWEST_BITS_IN_A_BLOCK
        return depth, width, 0 if is_tiny else rams.chosen_for(depth, width)

    in_block_ram = pipeline_of(machine).rams.in_block_ram
    memories = [placed(*shape, in_block_ram) for shape in other_memories(machine)]
    memories += [placed(*shape) for shape in layer_cost(machine, target.dsp_bits).memories]
    if machine.tables:
        depth = depth_of(machine)
        lane = placed(depth, width_of(machine), depth > LUT_RAM_WORDS)
        return memories + [lane] * machine.lane_count
    if machine.beats == 1:
        return memories
    widths = [machine.weight_format.bits, *[storage.format.bits] * storage.vectors]
    own = [placed(machine.beats, width, in_block_ram) for width in widths]
    return memories + own * machine.lane_count * machine.units
