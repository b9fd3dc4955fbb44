"""WAV files: a row for each time step, and a column for each channel."""

import struct
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.io import wavfile

from mark1.data.layout import Sampling
from mark1_golden import InputError

_BITS = {"u1": 8, "i2": 16, "i4": 24, "f4": 1, "f8": 1}
"""By the type that scipy reads. Floats run from -1 to 1, as whole numbers of one bit would."""
_DAMAGE = (ValueError, TypeError, ArithmeticError, UnboundLocalError, MemoryError, struct.error)


def read_wav(path: Path, wanted: Sampling | None) -> tuple[NDArray[Any], Sampling]:
    """The converter's own numbers, brought to the full scale of the `wanted` number of bits."""
    try:
        # scipy warns of each chunk that it skips, such as a recorder's notes.
        with warnings.catch_warnings(action="ignore", category=wavfile.WavFileWarning):
            rate, values = wavfile.read(path)
        own = Sampling(rate, _BITS[values.dtype.str[1:]])
    except (*_DAMAGE, KeyError):
        raise InputError(
            "this is not a whole WAV file of PCM or floating-point samples. Save it as 16-bit PCM."
        ) from None
    wanted = wanted or own
    if rate != wanted.rate:
        raise InputError(
            f"its sample rate is {rate:,} Hz, but the training data's is {wanted.rate:,} Hz. "
            "Resample the recordings to one rate."
        )
    if not len(values):
        raise InputError("the recording is empty")
    if own.bits == 8:  # Only these are unsigned.
        values = values.astype(np.int16) - 128
    if own.bits == 24:  # They come in the upper bits of 32, and a 32-bit file has a fraction below.
        values = values / 256 if (values & 255).any() else values >> 8
    if own.bits != wanted.bits:
        values = values * 2.0 ** (wanted.bits - own.bits)
    return values.reshape(len(values), -1), wanted
