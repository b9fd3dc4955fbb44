"""The scaling and format of a signal that is taken in frames.

Each association unit has its own threshold, so whole numbers go in as the converter gives them.
Other values are centred and scaled, with room for peaks far above the usual level.
"""

from typing import Any

from numpy.typing import NDArray

from mark1.data.scaling import REACH, Scaling
from mark1.design.options import MachineOptions
from mark1.design.sizing.inputs import STANDARD_BITS, Extent, plain_format
from mark1_golden import Format
from mark1_golden.layers.frames import MAX_SIGNAL_BITS

SIGNAL_BITS = 16
"""A later recording may be louder than any in training."""
MOST_WHOLE_BITS = 6
"""Scaled values then reach 32 standard deviations either way."""


def signal_inputs(options: MachineOptions, signal: NDArray[Any]) -> tuple[Scaling, Format]:
    bits, extent = options.input_bits, Extent.of(signal)
    as_they_are = Scaling.none(signal.shape[1])
    if extent.frac == 0 and not options.input_frac and options.scale != "standard":
        low, high = int(extent.low), int(extent.high)
        signed = Format.holding(low, high, signed=True).bits
        if signed <= (bits or MAX_SIGNAL_BITS):
            # Beyond 16 bits, converters come in whole bytes.
            return as_they_are, Format(bits or max(SIGNAL_BITS, signed + -signed % 8))
        if bits and low >= 0 and high.bit_length() <= bits:
            return as_they_are, Format(bits, signed=False)
    if options.scale == "none":
        return as_they_are, plain_format(extent, options)
    bits, frac = bits or SIGNAL_BITS, options.input_frac
    whole = min(max(bits - STANDARD_BITS, REACH.bit_length()), MOST_WHOLE_BITS)
    return Scaling.standard(signal), Format(bits, max(0, bits - whole) if frac is None else frac)
