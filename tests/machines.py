"""Small machines and data for the tests below the file reader."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mark1_golden import RULES, Format, Frozen, Machine
from mark1_golden.layers.frames import frame_units_for

SETTINGS = {"kept"}.union(*(rule.settings() for rule in RULES.values()))
PAIRS = [[0, 0], [0, 1], [1, 0], [1, 1]]
TABLES = {
    "and": (PAIRS, [0, 0, 0, 1]),
    "or": (PAIRS, [0, 1, 1, 1]),
    "xor": ([[0, 1], [1, 0], [1, 1], [0, 0]], [1, 1, 0, 0]),
    "watermelon": (
        [[10, 12], [100, 23], [105, 5], [10, 5], [80, 10], [110, 7]],
        [0, 0, 1, 0, 0, 1],
    ),
}

# Weights with the bias, epochs and updates, from zero weights at rate 1, by exact arithmetic.
KNOWN = [
    ("and", {}, [2, 1, -2], 6, 10),
    ("and", {"fire": "ge"}, [2, 1, -3], 6, 11),
    ("and", {"margin": 0}, [3, 2, -4], 9, 18),
    ("or", {}, [1, 1, 0], 4, 4),
    ("or", {"fire": "ge"}, [1, 1, -1], 4, 5),
    ("or", {"margin": 0}, [2, 2, -1], 6, 9),
    ("watermelon", {}, [15, -148, -8], 7, 26),
    ("watermelon", {"fire": "ge"}, [15, -148, -8], 7, 26),
    ("watermelon", {"margin": 0}, [15, -148, -8], 7, 26),
    ("xor", {}, [-1, 0, 0], 100, 398),
    ("xor", {"fire": "ge"}, [-1, -1, -1], 100, 397),
    ("xor", {"margin": 0}, [-1, 0, -1], 100, 399),
]


def machine(inputs=2, rule="classic", frozen=False, conditioning=None, association=None, **options):
    """`rule` is an object, or a name with its settings among the keywords. The `conditioning`
    is made to scale to the format that comes after it."""
    settings = {"margin": None} | {key: options.pop(key) for key in SETTINGS & options.keys()}
    if isinstance(rule, str):
        rule = Frozen() if frozen else RULES[rule].taking(settings)
    usual = {"input_format": Format(8), "weight_format": Format(16)}
    memory = {"memory": 1024} if rule.NEEDS_MEMORY else {}
    options = usual | memory | {"layers": (association,) if association else ()} | options
    if conditioning:
        scaled = association.format if association else options["input_format"]
        options["layers"] = replace(conditioning, scaled_format=scaled), *options["layers"]
    return Machine(inputs=inputs, rule=rule, **options)


def frame_core(channels=2, length=10, hop=4, units=6, form=Format(6), **options):  # noqa: B008
    """A core behind a frame layer that suits `signal_frames`."""
    frames, _ = signal_frames(channels, length, hop, form)
    layer = frame_units_for(frames, form, length=length, hop=hop, units=units)
    if options.get("frozen"):
        classes = options.get("classes", 2)
        options["init"] = random_weights(units, classes if classes > 2 else 1, Format(16))
    return machine(units, input_format=layer.output_format, layers=(layer,), **options)


def signal_frames(channels, length, hop, form, rows=12):
    """Overlapping frames of noise, whose label changes half way."""
    values = (length + hop * (rows - 1)) * channels
    signal = np.random.default_rng(0).integers(form.lowest, form.highest + 1, values)
    frames = sliding_window_view(signal.astype(form.dtype), length * channels)[:: hop * channels]
    return frames, 2 * np.arange(rows) // rows


def table(name):
    inputs, labels = TABLES[name]
    return np.array(inputs, np.int8), np.array(labels)


def noise(core, rows, seed=0):
    """Inputs from the whole of their format, with labels that cannot be learned."""
    random, x = np.random.default_rng(seed), core.input_format
    inputs = random.integers(x.lowest, x.highest, (rows, core.inputs), x.dtype, endpoint=True)
    return inputs, random.integers(core.classes, size=rows)


def random_weights(inputs, units, form, seed=0):
    random = np.random.default_rng(seed)
    rows = random.integers(form.lowest, form.highest, (units, inputs + 1), endpoint=True)
    return tuple(map(tuple, rows.tolist()))
