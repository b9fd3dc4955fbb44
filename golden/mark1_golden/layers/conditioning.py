"""Scaling on the chip: each raw reading has its own offset and gain, and is rounded and clipped."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Raw
from mark1_golden.layers.layer import Layer
from mark1_golden.limits import MAX_BITS

MAX_RAW_BITS = 48
SPARE_GAIN_BITS = 2
"""A rewritten gain can be four times the largest that was generated."""


@dataclass(frozen=True, kw_only=True)
class Conditioning(Layer):
    """Reading `i` becomes (reading * gains[i] - offsets[i]) / 2**frac, to nearest, ties away."""

    NAME = "conditioning"

    sensors: int = field(init=False, repr=False)
    gains: tuple[int, ...]
    offsets: tuple[int, ...]
    frac: int
    scaled_format: Format = field(default=Format(8), repr=False)
    """The results are clipped to it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "sensors", len(self.gains))
        require_range("raw bits", self.format.bits, 1, MAX_RAW_BITS)
        require_range("fraction bits in a gain", self.frac, 1, MAX_BITS - 2)
        if len(self.gains) != len(self.offsets) or min(self.gains, default=-1) < 0:
            raise InputError("each raw input needs an offset and a gain that is not negative")
        if Format.holding(*self.product_range, signed=True).bits > MAX_BITS:
            raise InputError(
                f"too wide: these features are too far apart in scale for {self.format} readings"
            )

    @property
    def output_format(self) -> Format:
        return self.scaled_format

    @property
    def product_range(self) -> tuple[int, int]:
        ends = [
            reading * gain - offset
            for gain, offset in zip(self.gains, self.offsets, strict=True)
            for reading in (self.format.lowest, self.format.highest)
        ]
        return min(ends), max(ends)

    @property
    def gain_format(self) -> Format:
        """Of a gain that a host writes."""
        return Format(min(max(self.gains).bit_length() + SPARE_GAIN_BITS, MAX_BITS), signed=False)

    @property
    def offset_format(self) -> Format:
        """Of an offset that a host writes. It can cancel any reading at any gain."""
        needed = Format.holding(min(self.offsets), max(self.offsets), signed=True).bits
        product = self.format.bits + (not self.format.signed) + self.gain_format.bits
        return Format(max(needed, min(product, MAX_BITS)))

    def rewritten(self, index: int, gain: int, offset: int) -> Self:
        """With one input's scaling replaced. An index that is no input's changes nothing."""
        gains = tuple(gain if i == index else old for i, old in enumerate(self.gains))
        offsets = tuple(offset if i == index else old for i, old in enumerate(self.offsets))
        return replace(self, gains=gains, offsets=offsets)

    def respond(self, sensed: Raw) -> Raw:
        to = self.scaled_format
        return self._rounded(sensed).clip(to.lowest, to.highest).astype(to.dtype)

    def count_clipped(self, readings: Raw) -> int:
        rounded, to = self._rounded(readings), self.scaled_format
        return int(np.count_nonzero((rounded < to.lowest) | (rounded > to.highest)))

    def _rounded(self, readings: Raw) -> Raw:
        exact = readings * np.array(self.gains, np.int64) - np.array(self.offsets, np.int64)
        rounded: Raw = np.sign(exact) * (abs(exact) + (1 << self.frac - 1) >> self.frac)
        return rounded
