"""Fitting a core to a part: its default lanes there, and the DSPs that they take."""

from dataclasses import replace

from mark1_fpga.flow.block_rams import estimated_blocks
from mark1_fpga.flow.targets import Target
from mark1_golden import Machine
from mark1_hdl.layers import layer_cost
from mark1_hdl.layers.circuit import dsps_for


def fitted(machine: Machine, target: Target) -> Machine:
    """Shaped for the part, with as many lanes as it has DSPs for, or with tables block RAMs,
    unless they are given or need neither."""
    machine, x = replace(machine, family=target.family), machine.input_format
    if machine.serial:
        return machine
    if machine.tables and machine.lanes is None:
        return _within_block_rams(machine, target)
    multiplies = machine.learns and x.bits > 1
    has_gains_in_lanes = machine.can_rescale and not machine.hidden_layers
    if machine.lanes is not None or machine.minimal or not (multiplies or has_gains_in_lanes):
        return machine
    products = dsps_per_product(machine, target) * machine.units if multiplies else 0
    in_layers = layer_cost(replace(machine, lanes=1), target.dsp_bits).dsps
    lanes = target.dsps // (products + in_layers)
    return replace(machine, lanes=max(1, min(machine.inputs, lanes)))


def multipliers_of(machine: Machine) -> int:
    """Those that take a weight and an input."""
    multiplies = (machine.learns or machine.serial) and machine.input_format.bits > 1
    return machine.lane_count * machine.units_at_once if multiplies else 0


def dsps_of(machine: Machine, target: Target) -> int:
    """For the lanes' products and for the layers."""
    products = multipliers_of(machine)
    in_layers = layer_cost(machine, target.dsp_bits).dsps
    return products * dsps_per_product(machine, target) + in_layers if target.dsps else 0


def dsps_per_product(machine: Machine, target: Target) -> int:
    x = machine.input_format
    return dsps_for(target.dsp_bits, machine.storage.format.bits, x.bits + (not x.signed))


def useful_lanes(machine: Machine) -> set[int]:
    """The fewest that give each number of beats."""
    return {-(-machine.features // beats) for beats in range(1, machine.features + 1)}


def _within_block_rams(machine: Machine, target: Target) -> Machine:
    """The quickest core that fits, or else the one that is nearest to it.

    Fewer lanes do not always take fewer blocks: what counts is how well they fill them.
    """
    ram, blocks = target.block_ram, target.brams
    options = [replace(machine, lanes=n) for n in useful_lanes(machine) if n <= blocks]
    return min(options, key=lambda m: (max(estimated_blocks(m, ram), blocks), m.beats))
