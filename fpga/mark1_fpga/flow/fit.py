"""Fitting a core to a part: its default lanes there, and what to change when it is too large."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from mark1_fpga.flow.block_rams import estimated_blocks, fewest_blocks
from mark1_fpga.flow.route import DoesNotFitError, does_not_fit
from mark1_fpga.flow.targets import Target
from mark1_golden import Association, Machine
from mark1_hdl.fast.tables.layout import depth_of, is_trained
from mark1_hdl.layers import layer_cost
from mark1_hdl.layers.circuit import dsps_for

FULL_BLOCK = 1024


def fitted(machine: Machine, target: Target) -> Machine:
    """Shaped for the part, with as many lanes as it has DSPs for, or with tables block RAMs,
    unless they are given or need neither."""
    machine, x = replace(machine, family=target.family), machine.input_format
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


def dsps_of(machine: Machine, target: Target) -> int:
    """For the lanes' products and for the layers."""
    multiplies = machine.learns and machine.input_format.bits > 1
    products = machine.lane_count * machine.units if multiplies else 0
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


@contextmanager
def fitting(machine: Machine, target: Target) -> Iterator[None]:
    """Around synthesis and routing. A core that does not fit is refused with what to change, and
    at once if its memories alone are too large."""
    try:
        if (blocks := fewest_blocks(machine, target.block_ram)) > target.brams:
            needs = f"at least {blocks:,} block RAMs, of {target.brams:,}"
            raise does_not_fit(target, {"block RAMs": needs})
        yield
    except DoesNotFitError as error:
        raise with_advice(error, machine) from None


def with_advice(error: DoesNotFitError, machine: Machine) -> DoesNotFitError:
    memory, dsps = "block RAMs" in error.short_of, "DSPs" in error.short_of
    weights, x = machine.weight_format.bits, machine.scaled_format.bits
    tables = machine.tables
    has_second_copy = tables and machine.learns and is_trained(machine)
    # Tables that fill their blocks take as many with fewer lanes.
    lanes_matter = not (memory and depth_of(machine) >= FULL_BLOCK) if tables else machine.learns
    lanes_matter |= dsps and machine.can_rescale
    lanes_matter &= not machine.minimal
    remedies = {
        "a core that is not --minimal, which can share its multipliers": machine.minimal,
        "--frozen, or tables that start from zero and are then loaded (a reset restores trained "
        "ones from a ROM, which is a second copy)": has_second_copy,
        "fewer --tables or --table-bits": tables,
        f"--lanes {machine.lane_count // 2} or fewer": machine.lane_count > 1 and lanes_matter,
        f"--weight-bits below {weights} (`mark1 size` finds how few will do)": weights > 4,
        f"--input-bits below {x}": x > 4,
        "--frozen, which needs no DSP": dsps and machine.learns,
        "fewer --a-units or --connections": memory and machine.layer(Association),
        "a smaller --memory": memory and machine.memory,
        "fewer --vectors": memory and machine.rule.VOTES,
        "fewer --pipeline stages": not machine.learns and not dsps,
        "a larger part": True,
    }
    advice = "; or ".join(remedy for remedy, applies in remedies.items() if applies)
    return DoesNotFitError(f"{error} Try {advice}.", error.short_of)
