"""The format of the whole numbers that a core with --raw-inputs takes.

Without data, the option is refused if the model's samples had fractions or do not fit --raw-bits.
A version 1 file does not record that, so each feature's standard deviation must be at least 32: a
lost fraction then moves an input by at most its last bit.
"""

import math

import numpy as np

from mark1.data.scaling import Scaling
from mark1.design.options import MachineOptions
from mark1.model.seen import Seen
from mark1_golden import Format, InputError
from mark1_golden.layers.conditioning import MAX_RAW_BITS

USUAL_RAW_BITS = 16
FINE_FRAC = 5
"""The fraction bits of a standard input. Coarser rounding is never assumed to be harmless."""

GIVE_DATA = "If the core's readings are whole numbers that fit, give a file of them as DATA."


def raw_format(options: MachineOptions, low: float, high: float) -> Format:
    needed = _bits(low, high)
    if needed > MAX_RAW_BITS and options.raw_bits is None:
        raise InputError(
            f"--raw-inputs holds at most {MAX_RAW_BITS} bits, and values from {low:g} to "
            f"{high:g} need {needed}"
        )
    return Format(options.raw_bits or max(USUAL_RAW_BITS, needed))


def raw_format_for_model(
    options: MachineOptions, scaling: Scaling, scaled: Format, seen: Seen | None
) -> Format:
    """Without DATA, the model's record of its samples must show that no answer changes."""
    unclipped = scaling.range_of(scaled)
    low, high = float(unclipped.min()), float(unclipped.max())
    if seen is None:
        _require_coarse_scaling(scaling, scaled)
    elif not seen.whole:
        raise InputError(
            "--raw-inputs needs whole numbers, but the model was trained on fractions. Leave "
            "--raw-inputs out, or train on whole numbers, such as the sensor's own counts."
        )
    least = (low, high) if seen is None else (seen.low, seen.high)
    if options.raw_bits is not None and options.raw_bits < _bits(*least):
        raise InputError(
            f"--raw-bits {options.raw_bits} is too few: the model takes values from "
            f"{least[0]:g} to {least[1]:g}, which need {_bits(*least)} signed bits. {GIVE_DATA}"
        )
    return raw_format(options, min(low, least[0]), max(high, least[1]))


def _require_coarse_scaling(scaling: Scaling, scaled: Format) -> None:
    """Dropping a fraction is harmless only where scaling rounds more coarsely anyway."""
    fine = np.flatnonzero(np.ldexp(scaling.scale, max(scaled.frac, FINE_FRAC)) > 1)
    if fine.size:
        raise InputError(
            "--raw-inputs needs whole numbers, and this model file does not say whether it was "
            f"trained on them. In feature {fine[0] + 1} a lost fraction would change the "
            f"answers. {GIVE_DATA}"
        )


def _bits(low: float, high: float) -> int:
    return Format.holding(math.floor(low), math.ceil(high), signed=True).bits
