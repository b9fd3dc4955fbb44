"""The claim that a pipelined core gives the results of the one-clock core."""

from dataclasses import replace
from fractions import Fraction

from mark1_fpga.formal.claims import Check, Property, about
from mark1_golden import Classic, Format, Machine
from mark1_hdl import pipeline_of

COMPARING = ("equivalence", "bounded_equivalence")
"""Templates that need the one-clock core beside the machine."""
MOST_PRODUCTS, MOST_WORK = 9, 48
"""Of a core whose own equivalence is tried. The solver's time doubles with every few bits."""


def one_clock_equivalence(machine: Machine) -> Property:
    if machine.beats == 1 and not pipeline_of(machine).stages:
        return about(machine, "equivalence", absent="this is the one-clock core")
    model = scale_model(machine)
    proved = dict.fromkeys([machine, model] if _is_small(machine) else [model])
    checks = [Check(core, ("order", "equivalence")) for core in proved]
    bounded = Check(model, ("order", "bounded_equivalence"), _clocks(model))
    return replace(about(machine, "equivalence"), checks=(*checks, bounded))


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
