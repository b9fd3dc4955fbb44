"""The cores that `tune` compares: each with as many lanes as its part has room for, and serial."""

from dataclasses import dataclass, replace
from typing import Any

from mark1.data import Dataset
from mark1.design.options import CIRCUIT
from mark1.design.prepare import describe, prepare
from mark1_fpga.flow.estimate import Estimate, estimated, shortages
from mark1_fpga.flow.remedies import with_fewer_lanes
from mark1_fpga.flow.targets import DEFAULT_TARGET, TARGETS
from mark1_golden import Machine
from mark1_hdl.serial import serial_version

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
    """The trained core."""
    cost: Estimate
    shortage: str
    """What it needs more of than the user's --target has. Empty if it should fit."""


def choices_to_try(balance: bool, *, frames: bool) -> list[dict[str, Any]]:
    """The options of each core to try. All learn from a stream, but only hinge can balance."""
    if frames:
        return [{"a_units": count} for count in UNIT_COUNTS]
    rules = ["hinge"] if balance else ["classic", "averaged", "hinge"]
    return [
        *({"rule": rule} for rule in rules),
        *({"rule": "hinge", "tables": count} for count in TABLE_COUNTS),
    ]


def candidates(
    sample: Dataset, rows: int, choices: dict[str, Any], options: dict[str, Any]
) -> tuple[Candidate, ...]:
    """The parallel core, and the serial one if there is one. Both come from one trained model.

    They are made as the user will make them: by `train`, here on a sample of the data's `rows`, and
    then by `generate --model`. An InputError says why there is no such core.
    """
    training = {name: value for name, value in (choices | options).items() if name not in CIRCUIT}
    building = {name: value for name, value in options.items() if name in BUILDING}
    job = prepare(sample, **training)
    trained = job.trainer.trained(job.machine)
    rule = replace(trained.rule, **trained.rule.sized_for(rows * job.options.epoch_limit))
    machine = describe(None, model=job.model_with(replace(trained, rule=rule)), **building).machine
    part = TARGETS[options.get("target", DEFAULT_TARGET)]

    def candidate(core: Machine, **shape: Any) -> Candidate:
        cost = estimated(core, part)
        short = shortages(cost, part) if "target" in options else {}
        shortage = "; ".join(short.values())
        return Candidate(choices | shape, training, building | shape, core, cost, shortage)

    parallel = candidate(machine)
    if parallel.shortage and (narrower := with_fewer_lanes(machine, part)):
        parallel = candidate(narrower, lanes=narrower.lane_count)
    serial = serial_version(machine)
    return (parallel, candidate(serial, serial=True)) if serial else (parallel,)
