"""A core's cost, estimated without synthesis.

DSPs and block RAMs are counted from the circuit's shapes. LUTs are a weighted sum of its parts,
with weights from synthesis runs. `bench/estimates.py` checks them, and fits new ones.
"""

from typing import NamedTuple

from mark1_fpga.flow.block_rams import other_memories, serial_memory, table_memory
from mark1_fpga.flow.fit import dsps_of, multipliers_of
from mark1_fpga.flow.targets import Target
from mark1_golden import Machine
from mark1_golden.machine import BUSES
from mark1_hdl import pipeline_of
from mark1_hdl.families.block_rams import LUT_RAM_ROWS, lut_rams_holding
from mark1_hdl.fast.frozen.constant_sums import constant_sums
from mark1_hdl.fast.tables.layout import is_trained
from mark1_hdl.fast.tables.memory import LUT_RAM_WORDS
from mark1_hdl.layers import layer_cost
from mark1_hdl.parts.banked_rom import rom_banks
from mark1_hdl.ports import sends_results
from mark1_hdl.serial.memories import initial_contents

FEWEST_BITS_IN_A_BLOCK = 65
"""Synthesis builds a memory from flip-flops if each of its blocks would hold fewer."""


class Parts(NamedTuple):
    """How many a core has of each, or how many LUTs one of each takes."""

    rate_controls: float
    rival_draws: float
    """Hinge has one for each sum that it makes at once."""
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
    rom_luts: float
    """Each holds 16 bits of the trained weights, which a reset restores."""
    adder_luts: float
    """In the sums of a frozen core, as their plan estimates them."""
    buses: float
    streams: float
    frames: float
    """What AXI-Stream and the UART add to a bus of registers."""
    bus_sum_bits: float
    """The sums that those two send with each result."""


LUTS_EACH = Parts(492, 48, 7.7, 6.5, 10.3, 0.6, 22.1, 2.2, 1.1, 1.4, 818, 267, 120, 2.6)


class Estimate(NamedTuple):
    luts: int
    dsps: int
    brams: int


RESOURCES = ("LUTs", "DSPs", "block RAMs")


def estimated(machine: Machine, target: Target) -> Estimate:
    costs = zip(parts_of(machine, target), LUTS_EACH, strict=True)
    luts = int(round(sum(count * each for count, each in costs), -1))
    brams = sum(blocks for *_, blocks in _memories(machine, target))
    brams += sum(blocks for *_, blocks in _roms(machine, target))
    return Estimate(luts, dsps_of(machine, target), brams)


def shortages(cost: Estimate, target: Target) -> dict[str, str]:
    """By resource, what the part has too little of, as in "40 DSPs, with room for 28"."""
    needs = zip(RESOURCES, cost, (target.usable_luts, target.dsps, target.brams), strict=True)
    return {name: f"{n:,} {name}, with room for {room:,}" for name, n, room in needs if n > room}


def parts_of(machine: Machine, target: Target) -> Parts:
    tables, storage = machine.tables, machine.storage
    bits = sum(width for _, width in _weight_shapes(machine))
    bits_read = machine.lane_count * machine.units_at_once * bits
    sum_bits = machine.units_at_once * machine.sum_format.bits
    is_adders = not (machine.learns or tables or machine.serial)
    in_logic = [(depth, width) for depth, width, blocks in _roms(machine, target) if not blocks]
    small = [(depth, width) for depth, width, blocks in _memories(machine, target) if not blocks]
    lut_rams = sum(lut_rams_holding(*shape) for shape in small)
    multiplier = storage.format.bits * machine.input_format.bits
    return Parts(
        rate_controls=machine.rule.SETS_RATE,
        rival_draws=machine.units_at_once if machine.rule.SETS_RATE and machine.units > 1 else 0,
        sum_bits=0 if is_adders else sum_bits,
        weight_bits=0 if tables else bits_read,
        table_bits=bits_read if tables else 0,
        layer_luts=layer_cost(machine, target.dsp_bits).luts,
        lut_rams=lut_rams if target.block_ram.worth_in_lut_rams else 0,
        multiplier_bits=0 if target.dsps else multipliers_of(machine) * multiplier,
        rom_luts=sum(width * -(-depth // LUT_RAM_ROWS) for depth, width in in_logic),
        adder_luts=constant_sums(machine).cost() if is_adders else 0,
        buses=machine.has_bus,
        streams=BUSES[machine.bus] == "streams",
        frames=BUSES[machine.bus] == "frames",
        bus_sum_bits=sends_results(machine) * machine.units * machine.result_format.bits,
    )


def _weight_shapes(machine: Machine) -> list[tuple[int, int]]:
    """The depth and width of each RAM behind one lane of one unit: its weights, and any vectors
    that the rule keeps."""
    if machine.serial:
        return [serial_memory(machine)] if machine.learns else []
    storage = machine.storage
    kept = [(storage.vectors * machine.beats, storage.format.bits)] if storage.vectors else []
    return [(machine.beats, machine.weight_format.bits), *kept] if machine.learns else []


def _roms(machine: Machine, target: Target) -> list[tuple[int, int, int]]:
    """The depth, the width and the block RAMs of each that holds trained weights."""
    if not is_trained(machine):
        return []
    if machine.serial:
        shapes = rom_banks(initial_contents(machine))
    elif machine.tables:
        shapes = [table_memory(machine)]
    else:
        shapes = [shape for shape in _weight_shapes(machine) if shape[0] > 1] * machine.units
    roms = [(*shape, target.block_ram.chosen_for_rom(*shape)) for shape in shapes]
    return roms * machine.lane_count


def _memories(machine: Machine, target: Target) -> list[tuple[int, int, int]]:
    """The depth, the width and the block RAMs of each."""
    rams = target.block_ram

    def placed(depth: int, width: int, in_block_ram: bool = False) -> tuple[int, int, int]:
        blocks = rams.holding(depth, width)
        if in_block_ram:
            return depth, width, blocks
        is_tiny = depth * width < FEWEST_BITS_IN_A_BLOCK * blocks
        return depth, width, 0 if is_tiny else rams.chosen_for(depth, width)

    in_block_ram = pipeline_of(machine).rams.in_block_ram
    memories = [placed(*shape, in_block_ram) for shape in other_memories(machine)]
    memories += [placed(*shape) for shape in layer_cost(machine, target.dsp_bits).memories]
    if machine.serial:
        sample = machine.weights_per_sample, machine.feature_format.bits
        shapes = sample, *_weight_shapes(machine)
        return memories + [placed(depth, width, depth > LUT_RAM_ROWS) for depth, width in shapes]
    if machine.tables and machine.learns:
        depth, width = table_memory(machine)
        lane = placed(depth, width, depth > LUT_RAM_WORDS)
        return memories + [lane] * machine.lane_count
    own = [placed(*shape, in_block_ram) for shape in _weight_shapes(machine) if shape[0] > 1]
    return memories + own * machine.lane_count * machine.units
