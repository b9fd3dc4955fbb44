"""Scripts for what a training run leaves out: stalls, resets, loads, and extreme values."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mark1_golden import Machine, state
from mark1_hdl.buses import bus_of
from mark1_sim.bench.job import Job
from mark1_sim.bench.script import Access, Script, Stalls
from mark1_sim.bench.stimulus import STALLS, RandomStimulus, weights_to_load
from mark1_sim.bench.timing import clocks_per_sample

REPLAYED_BEATS = 1024
MOST_CLASSES = 16


def stress_phases(job: Job, random: np.random.Generator) -> Iterator[tuple[str, Script]]:
    """Named scripts, to be played in order."""
    machine = job.machine
    stimulus = RandomStimulus(machine, random)
    yield "resetting in mid-stream", stimulus.cut_short(Stalls())

    count = min(len(job.inputs) * job.epochs, max(4, REPLAYED_BEATS // clocks_per_sample(machine)))
    rows = np.arange(count) % len(job.inputs)
    again = Script(job.inputs[rows], job.labels[rows], np.ones(count, np.bool_), stalls=STALLS[0])
    yield "training again after a reset, with stalls", again

    for stalls in STALLS:
        yield "random samples and weight accesses", stimulus.with_accesses(stalls)
    for stalls in STALLS[1:] if machine.frames else ():
        yield "a random recording", stimulus.recording(stalls)
    if machine.learns:
        yield "random samples and weights", stimulus.with_weights()
    if machine.learns and not machine.layers:
        for script in _limits(machine, *random.spawn(1)):
            yield "extreme weights and inputs", script
    if machine.learns and not machine.reads_every_weight:
        for script in stimulus.addressed_limits():
            yield "extreme weights in the tables", script
    if machine.has_bus:
        yield "a load behind a full queue", stimulus.behind_a_queue()
        yield (
            "samples with learning switched off",
            replace(stimulus.samples(Stalls()), learning=False),
        )
    if machine.has_rate_shift:
        for script in stimulus.rate_shifts():
            yield "learning at a shifted rate", script
    if machine.memory:
        for script in stimulus.training_runs():
            yield "training on random samples", script
    if machine.label_values > machine.classes:
        for script in stimulus.bad_labels():
            yield "labels past the last class", script
    if state.last_vector(machine):
        for script in stimulus.restored():
            yield "going on from a restored state", script
    if machine.rule.register_map:
        for script in stimulus.registers():
            yield "the rule's registers", script
    if machine.can_rescale:
        for script in stimulus.rescalings():
            yield "rewritten gains and offsets", script
    for stalls in STALLS[:2]:
        yield "resetting in mid-stream", stimulus.cut_short(stalls)
    yield "random samples after a reset", stimulus.with_accesses(Stalls())
    layout = bus_of(machine).sample_layout(machine)
    if layout and layout.size > 1:  # One byte cannot be cut short.
        for stalls in STALLS[0], STALLS[-1]:
            yield "damaged samples among good ones", stimulus.corrupted(stalls)


def _limits(machine: Machine, random: np.random.Generator) -> Iterator[Script]:
    """The largest sums, and then weights pushed against both limits: each, and most at once."""
    x, w = machine.input_format, machine.weight_format
    extremes = np.repeat(np.array([[x.lowest], [x.highest]], x.dtype), machine.inputs, axis=1)
    lanes = range(min(machine.inputs, max(2, machine.lane_count)))
    labels = np.arange(min(machine.classes, MOST_CLASSES))
    for limit, other in (w.lowest, w.highest), (w.highest, w.lowest):
        loads = tuple(Access(0, unit, i, limit) for unit, i in weights_to_load(machine))
        yield Script(extremes, labels[:2], np.zeros(2, np.bool_), loads)
        if machine.units > 1:  # the widest gap, with one unit at the other limit
            apart = int(random.choice(labels))
            loads = tuple(access._replace(load=other) for access in loads if access.unit == apart)
            both = np.array([apart, apart, apart + 1, apart + 1]) % machine.classes
            yield Script(np.tile(extremes, (2, 1)), both, np.ones(4, np.bool_), loads)
        # The weights at the other limit have the larger inputs, and so make the answer wrong.
        most = {*lanes, machine.inputs} - {int(random.choice(lanes))}
        for pushed in lanes[::2], lanes[1::2], [machine.inputs], most:
            small = min(x.highest, 1 if pushed is most else x.highest // 4 + 1)
            inputs = np.zeros((len(labels), machine.inputs), x.dtype)
            inputs[:, lanes] = [small if i in pushed else x.highest for i in lanes]
            loads = tuple(
                Access(0, unit, i, limit if i in pushed else other)
                for unit in range(min(machine.units, MOST_CLASSES // bus_of(machine).slowdown))
                for i in (*lanes, machine.inputs)
            )
            yield Script(inputs, labels, np.ones(len(labels), np.bool_), loads)
