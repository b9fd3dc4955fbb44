"""Whether a core is too large for its part, and what would make it smaller."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from mark1_fpga.flow.block_rams import DEEP, fewest_blocks
from mark1_fpga.flow.estimate import LUTS_EACH, RESOURCES, estimated, parts_of, shortages
from mark1_fpga.flow.fit import multipliers_of, useful_lanes
from mark1_fpga.flow.route import DoesNotFitError, does_not_fit
from mark1_fpga.flow.targets import Target
from mark1_golden import Association, Machine
from mark1_hdl.buses.timing import sample_period
from mark1_hdl.fast.initial_weights import is_trained
from mark1_hdl.serial import serial_version

NARROWEST_DSP_PRODUCT = 11
"""In bits. Synthesis may build a narrower one from LUTs."""
WORTHWHILE = 0.9
"""Lanes that still would not fit are advised if they bring the cost below this share."""
ADDERS_PER_BIT, ADDER_OVERHEAD = 0.2, 8
"""For each bit of a frozen weight. An adder takes a LUT for each input bit, and this many more."""
AROUND_THE_CORE = ("layer_luts", "buses", "streams", "frames", "bus_sum_bits")
"""The parts of the estimate that freezing leaves as they are."""


@contextmanager
def fitting(machine: Machine, target: Target) -> Iterator[None]:
    """Around synthesis and routing. A core that does not fit is refused with what to change, and
    at once if that is certain."""
    refuse_if_too_large(machine, target)
    try:
        yield
    except DoesNotFitError as error:
        raise _with_advice(error, machine, target) from None


def refuse_if_too_large(machine: Machine, target: Target) -> None:
    """From what can be counted: the deep memories, and the multipliers."""
    needs, product = {}, machine.storage.format.bits + machine.input_format.bits
    if (blocks := fewest_blocks(machine, target.block_ram)) > target.brams:
        needs["block RAMs"] = f"at least {blocks:,} block RAMs, of {target.brams:,}"
    if 0 < target.dsps < (dsps := multipliers_of(machine)) and product >= NARROWEST_DSP_PRODUCT:
        needs["DSPs"] = f"at least {dsps:,} DSPs, of {target.dsps:,}"
    if needs:
        raise _with_advice(does_not_fit(target, needs), machine, target)


def warning_if_too_large(machine: Machine, target: Target) -> str | None:
    """From the estimate, which only synthesis can confirm."""
    if not (short := shortages(estimated(machine, target), target)):
        return None
    return (
        f"the core is unlikely to fit the {target.name}: it needs about "
        f"{'; '.join(short.values())}. `mark1 synth` measures it. {advice(machine, target, short)}"
    )


def with_fewer_lanes(machine: Machine, target: Target) -> Machine | None:
    """The quickest narrower core that should fit, if there is one."""
    fits = (core for core in _narrower(machine) if not shortages(estimated(core, target), target))
    return next(fits, None)


def advice(machine: Machine, target: Target, short_of: Collection[str]) -> str:
    """The changes that save a resource that ran out."""
    memory, dsps = "block RAMs" in short_of, "DSPs" in short_of
    logic = any(name not in ("block RAMs", "DSPs") for name in short_of)
    tables, storage = machine.tables, machine.storage
    weights, inputs = machine.weight_format.bits, machine.scaled_format.bits
    lanes = _lanes_to_advise(machine, target, short_of)
    serial = _serial_to_advise(machine, target)
    weights_in_one_ram = tables or machine.serial
    has_second_copy = weights_in_one_ram and machine.learns and is_trained(machine)
    weights_fill_blocks = weights_in_one_ram or machine.beats * max(storage.vectors, 1) >= DEEP
    weights_matter = (
        logic or (memory and weights_fill_blocks) or (dsps and weights > target.dsp_bits)
    )
    inputs_matter = (
        logic or (memory and machine.memory and not tables) or (dsps and inputs > target.dsp_bits)
    )
    remedies = {
        "a core that is not --minimal, which can share its multipliers": machine.minimal,
        serial: serial,
        f"--lanes {lanes}": lanes,
        "--frozen, or weights that start from zero and are then loaded (a reset restores trained "
        "ones from a ROM, which is a second copy)": has_second_copy and (logic or memory),
        "fewer --tables or --table-bits": tables and (logic or memory),
        f"--weight-bits below {weights} (`mark1 size` finds how few will do)": (
            weights > 4 and weights_matter
        ),
        f"training with --input-bits below {inputs}": inputs > 4 and inputs_matter,
        "--frozen, which has no multiplier and does not learn": _fits_frozen(machine, target),
        "training with --tables, which need no DSP": dsps and not tables and not lanes,
        "fewer --a-units or --connections": (logic or memory) and machine.layer(Association),
        "a smaller --memory": memory and machine.memory,
        "fewer --vectors": memory and machine.rule.VOTES,
        "fewer --pipeline stages": (
            logic and not (machine.learns or machine.serial) and machine.pipeline != 0
        ),
        "a larger part": True,
    }
    return f"Try {'; or '.join(remedy for remedy, applies in remedies.items() if applies)}."


def _with_advice(error: DoesNotFitError, machine: Machine, target: Target) -> DoesNotFitError:
    return DoesNotFitError(f"{error} {advice(machine, target, error.short_of)}", error.short_of)


def _narrower(machine: Machine) -> list[Machine]:
    """The same core with fewer lanes, the quickest first."""
    fewer = [] if machine.minimal else [n for n in useful_lanes(machine) if n < machine.lane_count]
    return [replace(machine, lanes=lanes) for lanes in sorted(fewer, reverse=True)]


def _serial_to_advise(machine: Machine, target: Target) -> str:
    """Nothing, unless the serial core should fit."""
    serial = None if machine.serial else serial_version(machine)
    if serial is None or shortages(cost := estimated(serial, target), target):
        return ""
    return (
        f"--serial, which gives the same results in about {cost.luts:,} LUTs, "
        f"and takes {sample_period(serial):,} clocks for an answer"
    )


def _lanes_to_advise(machine: Machine, target: Target, short_of: Collection[str]) -> int | None:
    """The most that should fit. Failing that, those that save the most of what ran out."""
    if not (machine.learns or machine.tables or machine.can_rescale):
        return None  # A frozen core has adders for all its inputs, however they arrive.
    cost = estimated(machine, target)
    if shortages(cost, target) and (fitting_core := with_fewer_lanes(machine, target)):
        return fitting_core.lane_count
    first = next(iter(short_of))
    resource = RESOURCES.index(first) if first in RESOURCES else RESOURCES.index("LUTs")
    costs = {core.lane_count: estimated(core, target)[resource] for core in _narrower(machine)}
    least = min(costs, key=costs.__getitem__, default=None)
    return least if least and costs[least] < WORTHWHILE * cost[resource] else None


def _fits_frozen(machine: Machine, target: Target) -> bool:
    """Frozen, every weight has adders of its own. So only a small core shrinks."""
    if machine.serial or machine.tables or machine.minimal:
        return False
    if not machine.learns or machine.rule.VOTES:
        return False
    luts = zip(LUTS_EACH._fields, LUTS_EACH, parts_of(machine, target), strict=True)
    around = sum(each * count for part, each, count in luts if part in AROUND_THE_CORE)
    adders = ADDERS_PER_BIT * machine.inputs * machine.units * machine.storage.format.bits
    return adders * (machine.input_format.bits + ADDER_OVERHEAD) + around < target.usable_luts
