"""The claim that a pipelined core gives the results of the one-clock core."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from mark1_fpga.formal.claims import Check, Property
from mark1_golden import Classic, Format, Machine
from mark1_hdl import pipeline_of

COMPARING = ("equivalence", "bounded_equivalence")
"""Templates that need the one-clock core beside the machine."""
MOST_PRODUCTS, MOST_WORK = 9, 48
"""Of a core whose own equivalence is tried. The solver's time doubles with every few bits."""


def equivalence_properties(machine: Machine) -> Iterator[Property]:
    """Only this proof examines the size of a step, so a core without it is told so."""
    claim = "the results are those of the one-clock core"
    if absent := _why_not(machine):
        yield Property("equivalence", claim, absent=absent)
        if machine.rule.LEARNS_FROM_STREAM:
            yield Property("steps", "each step has the size that the rule gives it")
        return
    model = scale_model(machine)
    proved = dict.fromkeys([machine, model] if _is_small(machine) else [model])
    checks = [Check(core, ("order", "equivalence")) for core in proved]
    bounded = Check(model, ("order", "bounded_equivalence"), _clocks(model))
    yield Property("equivalence", claim, (*checks, bounded))


def _why_not(machine: Machine) -> str:
    pipeline = pipeline_of(machine)
    if pipeline.has_store or machine.rule.SETS_RATE:
        return f"{machine.rule} has no one-clock core"
    if machine.tables:
        return "tables have no one-clock core"
    if machine.delay:
        return "the one-clock core has no delay"
    return "" if machine.beats > 1 or pipeline.stages else "this is the one-clock core"


def one_clock(machine: Machine) -> Machine:
    return replace(machine, lanes=machine.inputs, pipeline=0)


def scale_model(machine: Machine) -> Machine:
    """The same kind of core and pipeline, with the least of everything else."""
    lanes, beats = min(machine.lane_count, 2), min(machine.beats, 2)
    inputs, classes = lanes * beats - (lanes > 1 and beats > 1), min(machine.classes, 3)
    rows = ((1, -2, 1, -1), (-1, 1, 0, 1), (0, 1, -2, 0))[: 1 if classes == 2 else classes]
    pipeline = pipeline_of(machine)
    rule = Classic() if machine.rule.NEEDS_MEMORY else machine.rule
    rounds = pipeline.step_stages > 1 or (pipeline.early_write and machine.gain.denominator > 1)
    settings = {
        "rate": Fraction(3, 4) if rounds else Fraction(1),
        "margin": None if machine.rule.margin is None else 0,
    }
    return Machine(
        inputs=inputs,
        classes=classes,
        input_format=Format(1, signed=machine.input_format.signed),
        weight_format=Format(2),
        fire=machine.fire,
        init=tuple(row[: inputs + 1] for row in rows),
        lanes=lanes,
        pipeline=pipeline.stages,
        rule=rule.taking(settings),
    )


def _is_small(machine: Machine) -> bool:
    products = machine.units * machine.inputs
    work = products * machine.input_format.bits**2 * machine.weight_format.bits
    is_bare = not (machine.has_bus or machine.layers or machine.memory)
    return products <= MOST_PRODUCTS and work <= MOST_WORK and is_bare


def _clocks(machine: Machine) -> int:
    """Enough for a reset, a sample that updates, and the result of the next."""
    pipeline = pipeline_of(machine)
    return 6 + 3 * machine.beats + pipeline.latency + pipeline.update_cost
