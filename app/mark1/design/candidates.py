"""The cores that `tune` compares, each with as many lanes as its part has room for."""

from dataclasses import dataclass, replace
from typing import Any

from mark1.data import Dataset
from mark1.design.options import CIRCUIT
from mark1.design.prepare import describe, prepare
from mark1_fpga.flow.estimate import Estimate, estimated, shortages
from mark1_fpga.flow.remedies import with_fewer_lanes
from mark1_fpga.flow.targets import DEFAULT_TARGET, TARGETS
from mark1_golden import InputError, Machine

TABLE_COUNTS = (16, 32, 64, 128, 256)
UNIT_COUNTS = (32, 64, 128, 256, 512)
BUILDING = (*CIRCUIT, "raw_inputs", "raw_bits")
"""The options that `generate` needs beside the model."""


@dataclass(frozen=True, eq=False)
class Candidate:
    choices: dict[str, Any]
    """The options that set it apart from the others."""
    training: dict[str, Any]
    """The options of `train`."""
    building: dict[str, Any]
    """The options of `generate --model`."""
    machine: Machine
    """Trained."""
    cost: Estimate


def choices_to_try(balance: bool, *, frames: bool) -> list[dict[str, Any]]:
    """Cores that learn from a stream. Only hinge can balance the classes."""
    if frames:
        return [{"a_units": count} for count in UNIT_COUNTS]
    rules = ["hinge"] if balance else ["classic", "averaged", "hinge"]
    return [
        *({"rule": rule} for rule in rules),
        *({"rule": "hinge", "tables": count} for count in TABLE_COUNTS),
    ]


def candidate(
    sample: Dataset, rows: int, choices: dict[str, Any], options: dict[str, Any]
) -> Candidate:
    """Made as the user will make it: by `train`, here on a sample of the data's `rows`, and then
    by `generate --model`. An InputError says why there is no such core."""
    training = {name: value for name, value in (choices | options).items() if name not in CIRCUIT}
    building = {name: value for name, value in options.items() if name in BUILDING}
    job = prepare(sample, **training)
    trained = job.trainer.trained(job.machine)
    rule = replace(trained.rule, **trained.rule.sized_for(rows * job.options.epoch_limit))
    machine = describe(None, model=job.model_with(replace(trained, rule=rule)), **building).machine
    part = TARGETS[options.get("target", DEFAULT_TARGET)]
    if "target" in options and (short := shortages(estimated(machine, part), part)):
        narrower = with_fewer_lanes(machine, part)
        if narrower is None:
            raise InputError(f"it would need about {'; '.join(short.values())}")
        machine, lanes = narrower, {"lanes": narrower.lane_count}
        choices, building = choices | lanes, building | lanes
    return Candidate(choices, training, building, machine, estimated(machine, part))
