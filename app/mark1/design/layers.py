"""The optional stages in front of the learning units, worked out from the options and the data."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.data import Dataset
from mark1.data.scaling import Scaling
from mark1.design.options import TABLE_BITS, MachineOptions
from mark1_golden import Association, Conditioning, Format, InputError, Layer, Machine, Raw, Tables
from mark1_golden.comparisons import Chooser, random_tables
from mark1_golden.layers.frames import UNITS, frame_units_for
from mark1_golden.rules.rule import Task

SPAN_ROWS = 4096
"""Rows, evenly spread, from which the thresholds' range is judged."""


def layers_for(
    options: MachineOptions, scaling: Scaling, form: Format, data: Dataset | None
) -> tuple[Layer, ...]:
    if data and (framing := data.framing):
        frames = data.samples_of(scaling.encode(data.features, form).inputs)
        units = options.a_units or UNITS
        shape = {"length": framing.length, "hop": framing.hop, "units": units}
        return (frame_units_for(frames, form, labels=data.labels, seed=options.seed, **shape),)
    if options.frame or options.channels:
        raise InputError("--frame needs DATA or a model, since its thresholds come from recordings")
    if options.tables:
        return (_tables(options, options.tables, scaling, form, data),)
    if options.a_units:
        return (_association(options, options.a_units, scaling, form, data),)
    return ()


def options_kept_by(machine: Machine) -> dict[str, int]:
    """A model's layers are never made anew, but these options also choose the rule's defaults."""
    layer = machine.tables
    return {"tables": layer.count, "table_bits": layer.bits} if layer else {}


def _tables(
    options: MachineOptions, count: int, scaling: Scaling, form: Format, data: Dataset | None
) -> Tables:
    bits = options.table_bits or TABLE_BITS
    if data is None:
        return random_tables(len(scaling.scale), form, count, bits, options.seed)
    inputs = scaling.encode(data.features, form).inputs
    classes = len(data.classes)
    task = Task(form, scaling.kind == "standard", classes, data.known_labels, data.class_weights)
    counts = task.class_counts() if options.balance else ()
    chooser = Chooser(inputs, data.known_labels, form, classes, bits, options.seed, counts)
    return chooser.tables(count)


def _association(
    options: MachineOptions, units: int, scaling: Scaling, form: Format, data: Dataset | None
) -> Association:
    sensors, width = len(scaling.scale), data.image_width if data else None
    if retina := options.pair("retina"):
        width = retina[0]
        if math.prod(retina) != sensors:
            raise InputError(
                f"a {options.retina} retina has {math.prod(retina)} inputs, not {sensors}"
            )
    if options.window is not None and width is None:
        raise InputError("--window needs --retina, the shape of the images")
    span = form.lowest, form.highest
    if data is not None and form.bits > 1:
        inputs = scaling.encode(data.features[:: -(-len(data.features) // SPAN_ROWS)], form).inputs
        span = (
            int(np.quantile(inputs, 0.02, method="lower")),
            int(np.quantile(inputs, 0.98, method="higher")),
        )
    # Black-and-white images take Kussul's wiring. Elsewhere an odd connection lets a unit see an
    # offset that all inputs share, and the thresholds are drawn to suit the values.
    pixels = width is not None and span == (0, 1)
    excitatory, inhibitory = options.pair("connections") or (4, 4 if pixels else 3)
    threshold = min(2, excitatory) if pixels else None
    if options.a_threshold is not None:
        threshold = math.ceil(options.a_threshold * 2**form.frac)
    return Association(
        sensors=sensors,
        format=form,
        units=units,
        seed=options.seed,
        excitatory=excitatory,
        inhibitory=inhibitory,
        threshold=threshold,
        span=span,
        width=width,
        window=options.window or Association.window,
    )


def conditioning_for(scaling: Scaling, form: Format, raw: Format) -> Conditioning:
    """The scaling as integers. Scales and offsets are short binary fractions, so it is exact."""
    gains = [Fraction(scale) * 2**form.frac for scale in scaling.scale.tolist()]
    offsets = [
        gain * Fraction(offset) for gain, offset in zip(gains, scaling.offset.tolist(), strict=True)
    ]
    frac = max(1, *(number.denominator.bit_length() - 1 for number in gains + offsets))
    return Conditioning(
        format=raw,
        gains=tuple(int(gain * 2**frac) for gain in gains),
        offsets=tuple(int(offset * 2**frac) for offset in offsets),
        frac=frac,
        scaled_format=form,
    )


def readings(features: NDArray[Any], form: Format, name: str) -> Raw:
    """The values as a core with raw inputs takes them."""
    encoded = Scaling.none(features.shape[1]).encode(features, form)
    if not encoded.exact:
        row, column = np.argwhere(encoded.inputs != features)[0]
        raise InputError(
            f"{name}: --raw-inputs needs whole numbers that fit {form.bits} signed bits "
            f"(--raw-bits), but feature {column + 1} of sample {row + 1} "
            f"is {features[row, column]:g}"
        )
    return encoded.inputs
