"""The inputs' format.

Standard inputs have 8 bits, 5 of them fractional. With 4 bits or fewer they run from -2 to 2.
Unscaled inputs are exact if they are whole numbers, or binary fractions that fit 24 bits. Others
are rounded to 16 bits, or more if the whole part needs it. With --input-bits alone, the whole part
is served first.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mark1.common.blocks import row_blocks
from mark1.data.scaling import REACH
from mark1.design.options import MachineOptions
from mark1.design.sizing.precision import EXACT_FRAC, exact_frac
from mark1_golden import Format, InputError
from mark1_golden.limits import MAX_BITS

STANDARD_BITS = 8
ROUNDED_BITS = 16
EXACT_BITS = 24
"""Fractions are kept exact up to this width. Wider inputs leave the weights too few bits."""


@dataclass(frozen=True)
class Extent:
    """The values that a format has to hold."""

    low: float
    high: float
    frac: int | None
    """The fraction bits that hold them all exactly, if any do."""

    @classmethod
    def of(cls, features: NDArray[Any]) -> Self:
        extent = cls(0, 0, 0)
        for rows in row_blocks(features):
            block = features[rows]
            frac = extent.frac
            if frac is not None and block.dtype.kind == "f" and (np.rint(block) != block).any():
                frac = exact_frac(block.astype(np.float64), EXACT_FRAC)
            extent |= cls(float(block.min()), float(block.max()), frac)
        return extent

    def __or__(self, other: Self) -> Self:
        frac = None if self.frac is None or other.frac is None else max(self.frac, other.frac)
        return type(self)(min(self.low, other.low), max(self.high, other.high), frac)

    def format_with(self, frac: int) -> Format:
        raw = Format(1, frac).raw
        return Format.holding(raw(self.low), raw(self.high), frac, signed=self.low < 0)

    def frac_within(self, bits: int) -> int:
        """The most fraction bits that are of use and leave room for the whole part."""
        most = EXACT_FRAC if self.frac is None else self.frac
        return next((f for f in range(most, 0, -1) if self.format_with(f).bits <= bits), 0)


def plain_format(extent: Extent, options: MachineOptions) -> Format:
    """The format of unscaled inputs."""
    bits, frac = options.input_bits, options.input_frac
    if frac is None:
        exact = extent.frac is not None and extent.format_with(extent.frac).bits <= EXACT_BITS
        frac = extent.frac_within(bits or (EXACT_BITS if exact else ROUNDED_BITS))
    needed = extent.format_with(frac)
    if bits is None and needed.bits > MAX_BITS:
        raise InputError(
            f"values from {extent.low:g} to {extent.high:g} need {needed.bits} bits, and the "
            f"model holds {MAX_BITS}. Use --scale standard."
        )
    return Format(bits or needed.bits, frac, needed.signed)


def widened(form: Format, extent: Extent, options: MachineOptions) -> Format:
    """Widen an unscaled format to hold `extent` too, unless --input-bits fixes it."""
    if options.input_bits is not None:
        return form
    low, high = form.real([form.lowest, form.highest]).tolist()
    # The whole part of `high` needs the same bits, and cannot be rounded up into another.
    return plain_format(extent | Extent(low, math.floor(high), form.frac), options)


def standard_format(bits: int) -> Format:
    """The format of inputs that are centred and scaled."""
    whole = REACH.bit_length()
    if bits <= 4:  # So few levels do more good near the centre than in the tails.
        whole -= 1
    return Format(bits, max(0, bits - whole))
