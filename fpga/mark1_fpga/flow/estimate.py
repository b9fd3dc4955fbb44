"""A core's cost, estimated without synthesis.

DSPs and block RAMs are counted from the circuit's shapes. LUTs are a weighted sum of its parts,
with weights from synthesis runs. `bench/estimates.py` checks them, and fits new ones.
"""

from typing import NamedTuple

from mark1_fpga.flow.block_rams import other_memories, weight_memories
from mark1_fpga.flow.fit import dsps_of, multipliers_of
from mark1_fpga.flow.targets import Target
from mark1_golden import Machine
from mark1_golden.machine import BUSES
from mark1_hdl.families.block_rams import LUT_RAM_ROWS, BlockRam, Memory, lut_rams_holding
from mark1_hdl.fast.frozen.constant_sums import constant_sums
from mark1_hdl.layers import layer_cost
from mark1_hdl.ports import sends_results
from mark1_hdl.rules import circuit_of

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
    brams = sum(m.copies * _blocks(m, target.block_ram) for m in _memories(machine, target))
    return Estimate(luts, dsps_of(machine, target), brams)


def shortages(cost: Estimate, target: Target) -> dict[str, str]:
    """By resource, what the part has too little of, as in "40 DSPs, with room for 28"."""
    needs = zip(RESOURCES, cost, (target.usable_luts, target.dsps, target.brams), strict=True)
    return {name: f"{n:,} {name}, with room for {room:,}" for name, n, room in needs if n > room}


def parts_of(machine: Machine, target: Target) -> Parts:
    tables, storage = machine.tables, machine.storage
    bits = machine.weight_format.bits + (storage.format.bits if storage.vectors else 0)
    bits_read = machine.lane_count * machine.units_at_once * bits if machine.learns else 0
    sum_bits = machine.units_at_once * machine.sum_format.bits
    is_adders = not (machine.learns or tables or machine.serial)
    in_logic = [m for m in _memories(machine, target) if not _blocks(m, target.block_ram)]
    lut_rams = sum(m.copies * lut_rams_holding(m.depth, m.width) for m in in_logic if not m.is_rom)
    own_parts = circuit_of(machine).own_parts(machine)
    multiplier = storage.format.bits * machine.input_format.bits
    return Parts(
        rate_controls=own_parts.get("rate_controls", 0),
        rival_draws=own_parts.get("rival_draws", 0),
        sum_bits=0 if is_adders else sum_bits,
        weight_bits=0 if tables else bits_read,
        table_bits=bits_read if tables else 0,
        layer_luts=layer_cost(machine, target.dsp_bits).luts,
        lut_rams=lut_rams if target.block_ram.worth_in_lut_rams else 0,
        multiplier_bits=0 if target.dsps else multipliers_of(machine) * multiplier,
        rom_luts=sum(
            m.copies * m.width * -(-m.depth // LUT_RAM_ROWS) for m in in_logic if m.is_rom
        ),
        adder_luts=constant_sums(machine).cost() if is_adders else 0,
        buses=machine.has_bus,
        streams=BUSES[machine.bus] == "streams",
        frames=BUSES[machine.bus] == "frames",
        bus_sum_bits=sends_results(machine) * machine.units * machine.result_format.bits,
    )


def _memories(machine: Machine, target: Target) -> list[Memory]:
    layers = layer_cost(machine, target.dsp_bits).memories
    in_layers = [Memory(depth, width) for depth, width in layers]
    return [*weight_memories(machine), *other_memories(machine), *in_layers]


def _blocks(memory: Memory, rams: BlockRam) -> int:
    """Those of one copy. None: it is built from logic."""
    depth, width = memory.depth, memory.width
    if memory.is_rom:
        return rams.chosen_for_rom(depth, width)
    blocks = rams.holding(depth, width)
    if memory.in_block_ram:
        return blocks
    is_tiny = depth * width < FEWEST_BITS_IN_A_BLOCK * blocks
    return 0 if is_tiny else rams.chosen_for(depth, width)
