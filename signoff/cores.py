"""The cores that mutants, coverage, proofs and gate-level simulation share.

They are small, and their counters are narrow, so that a short run reaches every bit.
"""

from fractions import Fraction

import numpy as np

from mark1_golden import Association, Conditioning, Format, Machine
from mark1_golden.association import FIRING
from mark1_sim import verify
from mark1_sim.job import job_of

ROWS, EPOCHS = 24, 14
SEEDS = range(4)


def _core(inputs=3, **options):
    usual = {"input_format": Format(4), "weight_format": Format(6), "counter_bits": 4}
    return Machine(inputs=inputs, **usual | options)


CORES = {
    "pipelined": _core(),
    "one clock": _core(pipeline=0, margin=3),
    "folded, 3 classes": _core(5, lanes=3, classes=3, rate=Fraction(3, 4)),
    "frozen": _core(frozen=True, init=((23, -13, 7, -9),), lanes=2),
    "averaged": _core(rule="averaged", count_bits=3, lanes=2),
    "voted": _core(2, rule="voted", vectors=4, count_bits=2),
    "pocket": _core(2, rule="pocket", memory=ROWS),
    "maxover": _core(2, weight_format=Format(13, 1), rule="maxover", memory=ROWS),
    "alpha, raw inputs": _core(
        8,
        input_format=FIRING,
        weight_format=Format(3),
        association=Association(
            sensors=3, format=Format(3), units=8, excitatory=2, inhibitory=1, span=(-4, 3)
        ),
        conditioning=Conditioning(format=Format(6), gains=(3, 5, 6), offsets=(7, -20, 1), frac=4),
    ),
    "AXI": _core(lanes=2, bus="axi"),
    "serial": _core(2, bus="uart"),
}


def job(name, seed):
    """Random samples with random labels."""
    machine, random = CORES[name], np.random.default_rng(seed)
    x = machine.sensor_format
    inputs = random.integers(x.lowest, x.highest, (ROWS, machine.sensors), x.dtype, endpoint=True)
    labels = random.integers(machine.classes, size=ROWS)
    return job_of(machine, inputs, labels, EPOCHS if machine.bus == "none" else 2, None, seed)


def check(name, seed=0, **options):
    work = job(name, seed)
    return verify(work.machine, work.inputs, work.labels, epochs=work.epochs, seed=seed, **options)
