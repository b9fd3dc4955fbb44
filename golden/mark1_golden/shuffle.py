"""The order of an epoch, as a chip can make it: no table and no multiplier, only a counter."""

from collections.abc import Iterator

import numpy as np

from mark1_golden import seeded
from mark1_golden.fixed import Raw

KEY_BITS = 32
FEWEST_BITS = 5
"""The counter's least width. With less, a handful of rows would miss some of their orders."""
SECOND_KEY = 11
"""An epoch's key is used twice, the second time from this bit up."""


def first_key(seed: int) -> int:
    return int(seeded.integers("epochs", seed, 1)[0]) % ((1 << KEY_BITS) - 1) + 1


def epoch_orders(rows: int, seed: int) -> Iterator[Raw]:
    """A counter runs to the next power of two, through a keyed one-to-one scramble.

    The values past the last row are skipped. The key is Marsaglia's xorshift32.
    """
    mask, key = (1 << max((rows - 1).bit_length(), FEWEST_BITS)) - 1, first_key(seed)
    while True:
        order = (np.arange(mask + 1) + key) & mask
        order ^= order >> 1
        order = (5 * order + (key >> SECOND_KEY)) & mask
        order ^= order >> 3
        yield order[order < rows]
        key ^= (key << 13) % 2**KEY_BITS
        key ^= key >> 17
        key ^= (key << 5) % 2**KEY_BITS
