"""Soak tests: scripts that reach the states of a long run, and the names of those not reached."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from mark1_golden import Machine, Raw, model_of, state
from mark1_golden.rules.rate_control import RUN_BEGINS, RUN_ENDS
from mark1_hdl.buses import bus_of
from mark1_hdl.ports import EPOCH_BITS
from mark1_sim.bench.job import Job
from mark1_sim.bench.script import Access, Script
from mark1_sim.bench.stress import MOST_CLASSES
from mark1_sim.bench.timing import clocks_per_sample

MOST_CLOCKS = 2048
"""Each script here may spend this many clocks on sending samples."""
SAMPLES = 8
WRONG_ANSWERS = 32
BUS_COUNTERS = {"sample_count", "dropped_count", "bad_label_count"}
SETTLING_SAMPLES = 32
"""A core may take a few updates to learn one sample, and its count runs only from then on."""


def filling_the_counts(job: Job) -> Iterator[Script]:
    """Takes a rule's counts past their limit, then reads them. Empty if that takes too long."""
    machine = job.machine
    if not machine.storage.vectors:
        return
    repeats = machine.rule.highest_count - machine.initial_kept[0][-1] + SAMPLES
    if not (job.near_limits or _fits_budget(machine, repeats)):
        return
    if not job.near_limits:
        repeats += SETTLING_SAMPLES
    same = np.zeros(repeats, np.int64)
    yield _learning(job.inputs[same], same + machine.classes - 1)
    rows = np.arange(SAMPLES)
    varied = _learning(job.inputs[rows % len(job.inputs)], rows % machine.classes)
    yield varied
    counts = tuple(
        Access(0, unit, machine.inputs + 1, vector=vector + 1)
        for unit in range(min(machine.units, MOST_CLASSES))
        for vector in range(min(machine.storage.vectors, SAMPLES))
    )
    yield replace(varied, learn=~varied.learn, accesses=counts)


def contradicting(job: Job) -> Iterator[Script]:
    """For a rule that keeps a fast error rate: from reset, samples that it answers wrongly."""
    machine = job.machine
    if not any(register.name == "fast" for register in machine.rule.register_map):
        return
    model, inputs = model_of(machine), job.inputs[np.arange(WRONG_ANSWERS) % len(job.inputs)]
    labels = np.empty(len(inputs), np.int64)
    for row in (slice(n, n + 1) for n in range(len(inputs))):
        labels[row] = (model.infer(inputs[row]).classes + 1) % machine.classes
        model.present(inputs[row], labels[row])
    yield _learning(inputs, labels)


def repeating(job: Job) -> Iterator[Script]:
    """For a rule that counts runs: a label whose run has ended, is about to, or is about to begin.
    Another label then breaks the run."""
    machine = job.machine
    vectors = {block.name: block.first_vector for block in state.blocks_of(machine)}
    if "repeats" not in vectors:
        return
    inputs, last = job.inputs[np.arange(5) % len(job.inputs)], machine.classes - 1
    for repeats in RUN_ENDS, RUN_ENDS - 1, RUN_BEGINS - 1:
        values = {"last_label": last, "repeats": repeats}
        loads = tuple(Access(0, 0, 0, value, vectors[name]) for name, value in values.items())
        yield replace(_learning(inputs, np.array([last, last, last, 0, last])), accesses=loads)


def filling_the_trainer(job: Job) -> Iterator[Script]:
    """Offers the trainer, which holds the training data, two samples more than it has room for."""
    machine = job.machine
    room = machine.memory - int(machine.is_class(job.labels).sum())
    if not (machine.memory and _fits_budget(machine, room)):
        return
    rows = np.arange(room + 2) % len(job.inputs)
    labels = job.labels[rows] % machine.classes
    yield Script(job.inputs[rows], labels, np.zeros(len(rows), np.bool_), keep=True)
    yield replace(Script.empty(machine), train=1)


def missed(job: Job, highest: Mapping[str, int], trainer_filled: bool) -> list[str]:
    """The states, common to all rules, that were not reached. `highest` is by counter."""
    machine = job.machine
    counters = ["update_count", "saturation_count"] if machine.learns else []
    counters += BUS_COUNTERS & bus_of(machine).fields(machine)
    top_bit = 1 << machine.counter_bits - 1
    names = []
    if machine.learns and not highest.get("saturation_count"):
        names.append("a weight's saturation")
    if machine.memory and not trainer_filled:
        names.append("a full trainer")
    epochs = highest.get("epoch_count", 0)
    if machine.memory and epochs < 1 << min(EPOCH_BITS, machine.counter_bits) - 1:
        names.append(f"an epoch count above {epochs:,}")
    if any(highest.get(counter, 0) < top_bit for counter in counters if counter not in job.absent):
        names.append(f"the upper bits of the {machine.counter_bits}-bit counters")
    return names


def _learning(inputs: Raw, labels: Raw) -> Script:
    return Script(inputs, labels, np.ones(len(labels), np.bool_))


def _fits_budget(machine: Machine, samples: int) -> bool:
    return samples * clocks_per_sample(machine) <= MOST_CLOCKS
