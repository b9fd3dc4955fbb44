"""Whole machines drawn at random: any formats, rule, layers, bus and shape of circuit."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np

from machines import frame_core, machine, random_weights
from mark1_golden import RULES, Association, Conditioning, Format, Hinge, InputError
from mark1_golden.layers.association import FIRING
from mark1_golden.machine import STREAM_BITS
from mark1_golden.rules.rate_control import SHIFT_AGES, STATE_BITS, RateState
from mark1_hdl import pipeline_of
from mark1_hdl.families import FAMILIES
from table_machines import random_tables, without_bias

BUS_TURNS = (*["axi", "wishbone", "axi-lite"] * 3, "axi", "wishbone", "uart")
"""Every fourth machine is behind the next of these. The serial port is slow to simulate."""
MINIMAL_EVERY, SERIAL_EVERY, FRAMES_EVERY = 34, 7, 13
USUAL_SIZE, USUAL_SIZE_ON_A_BUS = 10, 4
"""A machine of N times this size is drawn N times as seldom."""


def random_machine(number):
    """The same number always gives the same machine."""
    random = Random(number)
    bus = BUS_TURNS[number // 4 % len(BUS_TURNS)] if number % 4 == 3 else "none"
    while True:
        with suppress(InputError):  # too wide for the model, or a rule that cannot be serial
            if bus == "none" and number % MINIMAL_EVERY == 2:
                return _minimal(random)
            core = (_with_frames if number % FRAMES_EVERY == 12 else _any_machine)(random, bus)
            if number % SERIAL_EVERY == 1:
                core = replace(core, serial=True, lanes=None, pipeline=None, delay=0)
            usual = USUAL_SIZE_ON_A_BUS if core.has_bus else USUAL_SIZE
            if random.random() * _size(core) <= usual:
                return core


def _size(core):
    """Through a bus, most of the time goes into single words: of the state, and of samples."""
    if not core.has_bus:
        return core.sensors * core.units
    weights = core.units * (core.inputs + 1) * (1 + core.storage.vectors)
    return weights + core.sensors * core.time_steps


def _sometimes(random, one_in):
    return random.randrange(one_in) == 0


def _format(random, widths, signed=None):
    return Format(
        random.choice(widths), random.choice([0, 0, 1, 4]), signed or _sometimes(random, 2)
    )


def _shape(random):
    """The sensors, and the formats of their values and of the weights."""
    sensors = random.choice([1, 2, 3, 3, 4, 5, 8, 18])
    x = _format(random, [1, 2, 5, 8, 8, 33])
    return sensors, x, _format(random, [1, 2, 7, 16, 16, 24, 40], signed=True)


def _common_options(random):
    return {
        "classes": random.choice([2, 2, 2, 3, 3, 4, 5]),
        "fire": random.choice(["gt", "ge"]),
        "family": random.choice([None, None, *FAMILIES]),
        "reshuffle": _sometimes(random, 2),
        "seed": random.randrange(100),
    }


def _rate_and_margin(random):
    rate = Fraction(random.choice([1, 1, 77 / 256, 1 / 4, 7, 64]))
    return {"rate": rate, "margin": random.choice([None, 0, 5, 2**33])}


def _layer(random, sensors, form, takes_tables):
    if takes_tables and _sometimes(random, 3):
        sizes = random.randint(1, 9), random.randint(1, 3)
        return random_tables(*sizes, sensors, form, random.randrange(100))
    if not _sometimes(random, 5):
        return None
    return Association(
        sensors=sensors,
        format=form,
        units=random.randint(1, 9),
        seed=random.randrange(100),
        excitatory=random.randint(1, 4),
        inhibitory=random.randint(0, 4),
        span=(form.lowest, form.highest),
    )


def _conditioning(random, sensors):
    return Conditioning(
        format=_format(random, [1, 5, 12, 34]),
        gains=tuple(random.randint(1, 300) for _ in range(sensors)),
        offsets=tuple(random.randint(-5000, 5000) for _ in range(sensors)),
        frac=random.randint(1, 12),
    )


def _hinge(random, form, classes):
    """From any state of its registers, with the age often just short of a new level."""
    age = random.choice([SHIFT_AGES[0], *(age - 2 for age in SHIFT_AGES[1:])])
    balance = _sometimes(random, 2)
    return Hinge(
        margin=random.choice([None, None, 0, 5, 2**33]),
        balance=balance,
        class_counts=tuple(random.choices(range(1, 6), k=classes)) if balance else (),
        input_exponent=random.randint(0, form.bits) - form.frac,
        spare_classes=random.randint(0, classes - 2),
        registers=RateState(*map(random.getrandbits, STATE_BITS))._replace(age=age),
    )


def _weights(random, inputs, form, classes):
    return random_weights(inputs, 1 if classes == 2 else classes, form, random.randrange(100))


def _minimal(random):
    (inputs, x, w), options = _shape(random), _common_options(random) | _rate_and_margin(random)
    if _sometimes(random, 2):
        options["init"] = _weights(random, inputs, w, options["classes"])
    return machine(inputs, input_format=x, weight_format=w, minimal=True, **options)


def _with_frames(random, bus):
    length, units = random.randint(4, 8 if bus != "none" else 20), random.randint(1, 6)
    shape = random.randint(1, 3), length, random.randint(1, length), units
    name = random.choice(["classic", "hinge", "averaged", "frozen"])
    return frame_core(
        *shape,
        _format(random, [1, 2, 8, 16, 32]),
        **({"frozen": True} if name == "frozen" else {"rule": name}),
        **_common_options(random),
        lanes=random.randint(1, units),
        bus=bus,
    )


def _any_machine(random, bus):
    (sensors, x, w), options = _shape(random), _common_options(random)
    name = random.choice([*RULES, "classic", "hinge", "averaged", "frozen"])
    frozen, kind = name == "frozen", RULES.get(name, RULES["classic"])
    layer = _layer(random, sensors, x, kind.TAKES_TABLES) if x.bits <= 32 else None
    tables = layer if layer and not isinstance(layer, Association) else None
    inputs, x = (layer.units, FIRING) if layer else (sensors, x)
    options |= {
        "rule": kind.NAME,
        "conditioning": _conditioning(random, sensors) if _sometimes(random, 6) else None,
        "lanes": random.choice([None, random.randint(1, tables.count if tables else inputs)]),
        "pipeline": random.choice([None, random.randint(0, 8)]),
        "goal": random.choice(["margin", "count"]),
        "vectors": random.randint(2, 5),
        "count_bits": random.choice([1, 3, 12]),
        "forget": random.choice([None, None, None, 1, 6, 21]),
        "counter_bits": random.choice([32, 32, 32, 5]),
        "bus": bus,
    }
    if bus == "axi" and not _sometimes(random, 4):
        options["stream_bits"] = random.choice(STREAM_BITS)
    if "rate" in kind.settings():
        options |= _rate_and_margin(random)
    elif kind is Hinge:
        options["rule"] = _hinge(random, x, options["classes"])
    else:
        w = Format(w.bits, w.frac + x.frac)
    if not frozen and (kind.NEEDS_MEMORY or _sometimes(random, 6)):
        options["memory"] = random.choice([6, 7, 8, 8, 9, 11, 17])
    if frozen or _sometimes(random, 2):
        init = _weights(random, inputs, w, options["classes"])
        options["init"] = without_bias(init) if tables else init
    core = machine(
        inputs, input_format=x, weight_format=w, association=layer, frozen=frozen, **options
    )
    if core.rule.TAKES_DELAY and _sometimes(random, 2):
        never_stalls = pipeline_of(replace(core, delay=1)).least_delay
        return replace(core, delay=random.choice([1, 3, 16, never_stalls]))
    return core


def extreme_samples(core):
    """Half of the values are the lowest or the highest of their format."""
    rows = core.memory or 6
    random, x, shape = (
        np.random.default_rng(core.seed),
        core.sensor_format,
        (rows, core.sensors * core.time_steps),
    )
    anywhere = random.integers(x.lowest, x.highest, shape, endpoint=True)
    values = np.where(
        random.random(shape) < 0.5, anywhere, random.choice([x.lowest, x.highest], shape)
    )
    return values.astype(x.dtype), random.integers(core.classes, size=rows)
