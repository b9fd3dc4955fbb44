"""Machines with random tables. With few small ones, samples in flight share rows all the time."""

import numpy as np

from machines import machine, random_weights
from mark1_golden import Format, Tables
from mark1_golden.layers.association import FIRING

BYTE = Format(8)


def random_tables(count, bits, sensors, form, seed=0):
    random = np.random.default_rng(seed)
    wiring = random.integers(sensors, size=(count, bits))
    thresholds = random.integers(form.lowest, form.highest, (count, bits), endpoint=True)
    rows = {"wiring": wiring.tolist(), "thresholds": thresholds.tolist()}
    hashable = {name: tuple(map(tuple, values)) for name, values in rows.items()}
    return Tables(sensors=sensors, format=form, **hashable)


def without_bias(weights):
    return tuple((*row[:-1], 0) for row in weights)


def table_machine(count=5, bits=2, sensors=4, form=BYTE, trained=False, **options):
    tables = random_tables(count, bits, sensors, form)
    options = {"weight_format": Format(4), "classes": 2} | options
    if trained or options.get("frozen"):
        units = 1 if options["classes"] == 2 else options["classes"]
        options["init"] = without_bias(
            random_weights(tables.units, units, options["weight_format"])
        )
    return machine(tables.units, input_format=FIRING, association=tables, **options)
