"""What is claimed of a machine, and the templates that check each claim."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mark1_fpga.formal.netlist import layers
from mark1_fpga.formal.sums import numbered, sums
from mark1_golden import Format, Machine
from mark1_hdl import Schedule

INDUCTIVE = ("order",)
"""Templates whose assertions in one clock imply them in the next."""
STATELESS = ("stores",)
"""Templates that hold in any state, and so need no depth even in a bounded property."""
DEEPEST = 48
"""Clocks. A bounded check that needs more runs on a scale model."""
SMALL_BITS = 16
"""In all weights together. Two copies of more arithmetic than this are beyond the solver."""


@dataclass(frozen=True)
class Property:
    name: str
    claim: str
    templates: tuple[str, ...] = ()
    values: dict[str, Any] = field(default_factory=dict)
    depth: int | None = None
    """Clocks of a bounded check. None for a proof."""
    model: Machine | None = None
    """The scale model that stands in for the machine."""
    absent: str = ""
    """Why the claim does not apply."""


class Mark(NamedTuple):
    """The input of a frozen core that shows in the lowest changing bit of its sums."""

    bit: int
    row: int
    lane: int
    unmarked: int


def unit_scopes(machine: Machine) -> list[str]:
    units = range(machine.units)
    return ["datapath_" + numbered("output_unit", unit, machine.units) for unit in units]


def properties(machine: Machine) -> list[Property]:
    constant = "the weights are constants" * machine.frozen
    no_axi = "there is no AXI bus" * (machine.bus != "axi")
    # The voted core replays a sample for every vector, and no induction for that is written.
    reach = _bounds(machine) if machine.rule == "voted" else {}
    found = [
        Property("overflow", "no sum can overflow", ("overflow",), {"sums": sums(machine)}),
        Property("saturation", "weights saturate and never wrap", ("saturation",), absent=constant),
        Property(
            "weights",
            "weights change only on an update or a load, never in the middle of a sample",
            ("stores", "order", "writes"),
            **reach,
            absent=constant,
        ),
        Property("order", "no sample is lost, repeated or reordered", ("order",), **reach),
        _data(machine),
        Property("streams", "a result stays on offer, unchanged, until it is taken", ("streams",)),
        Property("axi", "the AXI4-Lite and AXI4-Stream rules hold", ("axi",), absent=no_axi),
        _equivalence(machine),
    ]
    if layers(machine):
        found.append(
            Property(
                "layers", f"the {' and '.join(layers(machine))} pass every sample on, in order"
            )
        )
    return found


def scale_model(machine: Machine) -> Machine:
    """The same kind of core and pipeline, with the least of everything else."""
    lanes, beats = min(machine.lane_count, 2), min(machine.beats, 2)
    inputs, classes = lanes * beats - (lanes > 1 and beats > 1), min(machine.classes, 3)
    rows = ((1, -2, 1, -1), (-1, 1, 0, 1), (0, 1, -2, 0))[: 1 if classes == 2 else classes]
    return Machine(
        inputs=inputs,
        classes=classes,
        input_format=Format(1, signed=machine.input_format.signed),
        weight_format=Format(2),
        fire=machine.fire,
        margin=None if machine.margin is None else 0,
        init=tuple(row[: inputs + 1] for row in rows),
        frozen=machine.frozen,
        lanes=lanes,
        pipeline=Schedule.of(machine).pipeline,
        rule=machine.rule if machine.storage.vectors else "classic",
        vectors=2,
        count_bits=2,
    )


def _clocks(machine: Machine) -> int:
    """Enough for a reset, a sample that updates, and the result of the next."""
    schedule = Schedule.of(machine)
    restoring = machine.beats * max(1, machine.storage.vectors)
    return 6 + restoring + 2 * machine.beats + schedule.latency + schedule.update_cost


def _bounds(machine: Machine) -> dict[str, Any]:
    model = scale_model(machine) if _clocks(machine) > DEEPEST else None
    return {"depth": _clocks(model or machine), "model": model}


def _data(machine: Machine) -> Property:
    bounds = _bounds(machine)
    checked = bounds["model"] or machine
    mark = _mark(checked) if checked.frozen else None
    return Property(
        "data",
        "each beat counts once, in the result of its own sample",
        ("data",),
        {"mark": mark},
        absent="no sum depends on a sample" * (checked.frozen and not mark),
        **bounds,
    )


def _mark(machine: Machine) -> Mark | None:
    for unit, (*weights, bias) in enumerate(machine.initial_weights):
        if any(weights):
            bit, index = min(((w & -w).bit_length() - 1, i) for i, w in enumerate(weights) if w)
            unmarked = bias << machine.input_format.frac >> bit & 1
            place = unit * machine.result_format.bits + bit
            return Mark(place, *divmod(index, machine.lane_count), unmarked)
    return None


def _equivalence(machine: Machine) -> Property:
    claim, schedule = "the results are those of the one-clock core", Schedule.of(machine)
    if schedule.keeps:
        return Property("equivalence", claim, absent=f"{machine.rule} has no one-clock core")
    if machine.beats == 1 and not schedule.pipeline:
        return Property("equivalence", claim, absent="this is the one-clock core")
    bits = machine.units * (machine.inputs + 1) * machine.weight_format.bits
    small = bits <= SMALL_BITS and machine.input_format.bits <= 2 and not layers(machine)
    checked = machine if small else scale_model(machine)
    return Property(
        "equivalence",
        claim,
        ("equivalence",),
        {"reference": replace(checked, lanes=checked.inputs, pipeline=0)},
        _clocks(checked),
        None if small else checked,
    )
