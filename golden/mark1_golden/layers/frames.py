"""Association units in time: each slides along a frame of a signal, and its firings are counted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from mark1_golden import herding, seeded
from mark1_golden.compiled import Loop
from mark1_golden.errors import require_range
from mark1_golden.fixed import Format, Raw
from mark1_golden.layers.columns import BLOCK_VALUES
from mark1_golden.layers.layer import Layer
from mark1_golden.limits import MAX_INPUTS, MAX_STORED
from mark1_tools.wording import counted

TAPS = 4
SIGNS = ((1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1), (0, 0, 0, 1))
"""The patterns in which a unit can add four time steps, oldest first."""
LEVEL = 3
"""The pattern that reads a single time step. The others cannot see a constant."""
SCALED = Format(8, 5)
DEVIATION = 16
"""A scaled count is its distance from its mean, and this is one standard deviation, raw."""
UNITS = 256
MAX_SIGNAL_BITS = 32
WIDEST_SHARE, WIDEST_SPAN = 0.7, 512
"""A unit's taps span at most this share of the frame, and this many time steps."""
UNITS_PER_LEVEL, LEVELS_PER_CHANNEL = 16, 2
CANDIDATES_PER_UNIT, MOST_CHOSEN = 4, 1024
"""More units than this need no choosing."""


class FrameRows(Protocol):
    """A row for each frame, one time step after another. It is only ever read in blocks, so a
    view of a recording will do, and overlapping frames are never all copied."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: Any, /) -> Raw: ...


class Unit(NamedTuple):
    """It fires at each place in the frame where its sum is above `threshold`."""

    channel: int
    spacing: int
    """Time steps from one tap to the next."""
    pattern: int
    """Which of `SIGNS`."""
    threshold: int
    gain: int = 1
    offset: int = 0
    """The output is (firings * gain >> gain_frac) - offset, clipped to `SCALED`."""


@dataclass(frozen=True, kw_only=True)
class FrameUnits(Layer):
    """The `sensors` are a signal's channels. A frame is `length` time steps, and begins `hop` time
    steps after the one before. `respond` takes a row for each frame."""

    NAME, OUTPUT_NAME = "frames", "count"

    length: int
    hop: int
    gain_frac: int
    units: tuple[Unit, ...]

    def __post_init__(self) -> None:
        _check_shape(self.sensors, self.format, self.length, self.hop, len(self.units))
        require_range("fraction bits in a count's gain", self.gain_frac, 0, 24)
        widest_sum = 1 << self.format.bits + 1
        for unit in self.units:
            require_range("a unit's channel", unit.channel, 0, self.sensors - 1)
            require_range("a unit's spacing", unit.spacing, 1, (self.length - 1) // (TAPS - 1))
            require_range("a unit's pattern", unit.pattern, 0, len(SIGNS) - 1)
            require_range("a unit's threshold", unit.threshold, -widest_sum, widest_sum - 1)
            require_range("a unit's gain", unit.gain, 0, 1 << 30)
            require_range("a unit's offset", unit.offset, 0, 1 << 30)

    @property
    def outputs(self) -> int:
        return len(self.units)

    @property
    def output_format(self) -> Format:
        return SCALED

    @property
    def summary(self) -> str:
        frames = f"frames of {self.length:,} time steps, one every {self.hop:,}"
        return f"{counted(self.outputs, 'association unit')} along {frames}"

    @property
    def default_lanes(self) -> int:
        return 1  # Each lane needs its own copy of the frame.

    def lanes_in(self, lanes_out: int) -> int:
        return 1

    def respond(self, sensed: FrameRows) -> Raw:
        scaled = np.empty((len(sensed), self.outputs), SCALED.dtype)
        for rows in self._blocks(len(sensed)):
            scaled[rows] = self.scale(self.firings(sensed[rows]))
        return scaled

    def scale(self, firings: Raw) -> Raw:
        *_, gains, offsets = self._table.T
        exact: Raw = (firings * gains >> self.gain_frac) - offsets
        return exact.clip(SCALED.lowest, SCALED.highest)

    def firings(self, frames: Raw) -> Raw:
        """How often each unit fires along each frame."""
        by_channel = frames.reshape(len(frames), self.length, self.sensors).transpose(0, 2, 1)
        dtype = np.int32 if self.format.bits + 3 <= 32 else np.int64  # It must hold any sum.
        counts = np.empty((len(frames), self.outputs), np.int64)
        count = _count_firings.sized(TAPS * counts.size * self.length)
        count(np.array(by_channel, dtype, order="C"), self._table.astype(dtype), counts)
        return counts

    @cached_property
    def _table(self) -> Raw:
        return np.array(self.units, np.int64)

    def _blocks(self, frames: int) -> list[slice]:
        size = max(1, BLOCK_VALUES // max(self.length * self.sensors, self.outputs))
        return [slice(start, start + size) for start in range(0, frames, size)]


@Loop
def _count_firings(frames: Raw, units: Raw, counts: Raw) -> None:
    word = frames.dtype.type  # numba would widen each sum to 64 bits, and so halve its speed.
    for frame in range(len(frames)):
        for unit in range(len(units)):
            signal, spacing = frames[frame, units[unit, 0]], units[unit, 1]
            pattern, threshold = units[unit, 2], units[unit, 3]
            # The oldest tap is always added, and so is tap number `pattern + 1`.
            added = signal[(pattern + 1) * spacing :]
            taken = signal[(2 if pattern == 0 else 1) * spacing :]
            also_taken = signal[(2 if pattern == 2 else 3) * spacing :]
            places, fired = len(signal) - (TAPS - 1) * spacing, word(0)
            if pattern == LEVEL:
                for t in range(places):
                    fired = word(fired + (also_taken[t] > threshold))
            else:
                for t in range(places):
                    total = word(signal[t] + added[t] - taken[t] - also_taken[t])
                    fired = word(fired + (total > threshold))
            counts[frame, unit] = fired


def frame_units_for(
    frames: FrameRows,
    form: Format,
    *,
    length: int,
    hop: int,
    units: int = UNITS,
    labels: Raw | None = None,
    seed: int = 0,
) -> FrameUnits:
    """Wire the units at random, and suit their thresholds and scaling to these training frames.

    With `labels`, more are wired than are wanted, and those are kept that best stand for them all.
    """
    channels = frames[:1].shape[1] // length
    _check_shape(channels, form, length, hop, units)
    candidates = units if labels is None or units > MOST_CHOSEN else CANDIDATES_PER_UNIT * units
    wired = _wired(frames, channels, length, candidates, seed)
    layer = FrameUnits(
        sensors=channels, format=form, length=length, hop=hop, gain_frac=0, units=wired
    )
    measured = seeded.permutation(len(frames), seed)[: herding.MOST_SAMPLES]
    blocks = layer._blocks(len(measured))
    counts = np.vstack([layer.firings(frames[measured[rows]]) for rows in blocks])
    if labels is not None and candidates > units:
        kept = herding.representative(_scaled(layer, counts).scale(counts), labels[measured], units)
        layer, counts = replace(layer, units=tuple(wired[n] for n in kept)), counts[:, kept]
    return _scaled(layer, counts)


def _check_shape(channels: int, form: Format, length: int, hop: int, units: int) -> None:
    require_range("channels", channels, 1, MAX_INPUTS)
    require_range("time steps in a frame", length, TAPS, MAX_INPUTS)
    require_range("time steps in a hop", hop, 1, length)
    require_range("values in a frame", channels * length, 1, MAX_STORED // 4)
    require_range("bits in a signal", form.bits, 1, MAX_SIGNAL_BITS)
    require_range("association units", units, 1, MAX_INPUTS)


def _wired(
    frames: FrameRows, channels: int, length: int, count: int, seed: int
) -> tuple[Unit, ...]:
    """The channels take turns, and the spacings are spread evenly on a logarithmic scale. A
    threshold is the unit's own sum at a random place in a random frame."""
    levels = min(max(count // UNITS_PER_LEVEL, LEVELS_PER_CHANNEL * channels), count // 2)
    widest = max(1, int(min(WIDEST_SHARE * length, WIDEST_SPAN)) // (TAPS - 1))
    units = []
    draws = seeded.integers("frame units", seed, count, 3).tolist()
    for number, (pattern, frame, place) in enumerate(draws):
        channel, rank = number % channels, (number - levels) / (count - levels)
        spacing, pattern = (1, LEVEL) if rank < 0 else (int((widest + 1) ** rank), pattern % LEVEL)
        signal = frames[np.array([frame % len(frames)])][0, channel::channels]
        taps = signal[place % (length - (TAPS - 1) * spacing) :: spacing][:TAPS]
        units.append(Unit(channel, spacing, pattern, int(taps.astype(np.int64) @ SIGNS[pattern])))
    return tuple(units)


def _scaled(layer: FrameUnits, counts: Raw) -> FrameUnits:
    """With the gains and offsets that standardise these counts. The least gain has three bits."""
    gains = DEVIATION / np.maximum(counts.std(axis=0), 1)
    frac = max(0, int(np.ceil(np.log2(4 / gains.min()))))
    gains = np.rint(gains * 2**frac).astype(np.int64)
    offsets = np.rint((counts * gains >> frac).mean(axis=0)).astype(np.int64)
    units = (
        unit._replace(gain=gain, offset=offset)
        for unit, gain, offset in zip(layer.units, gains.tolist(), offsets.tolist(), strict=True)
    )
    return replace(layer, gain_frac=frac, units=tuple(units))
