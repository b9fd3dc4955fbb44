"""The hinge rule's view of the other classes: the gap to the best, and the rival that moves down.

Were the rival always the best of the others, then wherever no class has half the samples, the
likeliest would be pushed down more often than up, and all the weights would shrink to nothing. So
the rival is drawn: each sum gets noise of up to the margin, and the largest is taken.
"""

from typing import NamedTuple, Self

from mark1_golden.compiled import inlined
from mark1_golden.fixed import Raw

NOISE_BITS = 4
NOISE_DEPTH = 12
"""The noise is read from this many bits below the margin's top bit."""


class Draw(NamedTuple):
    """A sum's own low bits are its noise, so the draw keeps no state and needs no generator."""

    noise_at: int
    noise_bits: int
    dropped_bits: int
    """The noise is added to the sum without these."""

    @classmethod
    def for_margin(cls, margin: int) -> Self:
        """A margin of few bits leaves room for less noise, and 0 for none."""
        top = max(margin.bit_length() - 1, 0)
        noise_bits = min(NOISE_BITS, top // 2)
        return cls(max(top - NOISE_DEPTH, 0), noise_bits, top - noise_bits)


@inlined
def find_gap(sums: Raw, label: int) -> int:
    """How far the label's sum leads the largest other. Two classes have one unit between them."""
    if len(sums) == 1:
        return int(sums[0] if label else -sums[0])
    best = sums[0 if label else 1]
    for unit in range(len(sums)):
        if unit != label:
            best = max(best, sums[unit])
    return int(sums[label] - best)


@inlined
def draw_rival(draw: Draw, sums: Raw, label: int) -> int:
    """The other unit with the largest noisy sum: the first, on a tie."""
    rival = 0 if label else 1
    best = _noisy(draw, sums[rival])
    for unit in range(len(sums)):
        noisy = _noisy(draw, sums[unit])
        if unit != label and noisy > best:
            rival, best = unit, noisy
    return rival


@inlined
def _noisy(draw: Draw, total: int) -> int:
    noise = (total >> draw.noise_at) & ((1 << draw.noise_bits) - 1)
    return (total >> draw.dropped_bits) + noise
