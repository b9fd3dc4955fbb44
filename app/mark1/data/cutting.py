"""From rows to frames. Either each row is a time step, or each holds a whole frame."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mark1.common.wording import counted, listing, quote
from mark1.data.dataset import Dataset
from mark1.data.labels import UNLABELLED
from mark1.data.layout import Framing
from mark1_golden import InputError
from mark1_golden.layers.frames import TAPS

_MANY_CHANNELS = 16
_JITTER = 1.2
"""Two loggers at one nominal rate may differ by this factor."""


def cut(data: Dataset, frame: int | None, hop: int | None, channels: int | None) -> Dataset:
    """Training data as frames, if the options of these names ask for them."""
    if data.framing:
        return data
    if not (frame or channels):
        steps = data.features.shape[1] // (data.planes or 1)
        if not data.planes or steps <= max(data.planes, TAPS):
            return data
        doubt = f"flattened each case; for channels of time steps, give --frame {steps}"
        return replace(data, notes=(*data.notes, doubt), planes=None)
    if data.layout.categories:
        names = data.layout.feature_names or [f"x{n}" for n in data.layout.feature_positions]
        words = [name for name, values in zip(names, data.layout.categories, strict=True) if values]
        raise InputError(
            f"{data.name}: a signal's channels are numbers, but there are categories in "
            f"{listing(words)}. Leave them out with --drop, or give --label if they are the labels."
        )
    width, channels = data.features.shape[1], channels or data.planes
    length = frame or width // (channels or 1)
    if length < TAPS:
        raise InputError(f"{data.name}: a frame needs {TAPS} time steps or more, not {length}")
    if hop and hop > length:
        raise InputError(f"--hop must be at most the frame's {length:,} time steps, not {hop:,}")
    period = None if channels else next(iter((data.periods or {}).values()), None)
    framing = Framing(length, hop or length // 2, channels or width, bool(channels), period)
    framed = cut_as(replace(data, layout=replace(data.layout, framing=framing)), by_label=True)
    rows = np.bincount(data.known_labels)
    if lost := np.setdiff1d(np.flatnonzero(rows), framed.known_labels).tolist():
        raise InputError(
            f"{data.name}: class {listing([data.classes[number] for number in lost])} never lasts "
            f"for a frame of {length:,} time steps, in {counted(int(rows[lost].sum()), 'row')}. "
            "Give a shorter --frame, or correct the label if it is misspelt."
        )
    if not channels and length == width > _MANY_CHANNELS:
        doubt = (
            f"took each row for a time step of {width} channels; if it is a frame, give --channels"
        )
        return replace(framed, notes=(*framed.notes, doubt))
    return framed


def cut_as(data: Dataset, *, by_label: bool) -> Dataset:
    """As the frames of its layout, if that has any. No frame spans two files, two groups, or a
    row that was left out.

    With `by_label`, the frames start afresh at each change of label. Otherwise they run on, as in a
    core that is not told the labels, and those that span a change have no label.
    """
    framing = data.framing
    if framing is None:
        return data
    if data.planes or data.features.shape[1] != framing.channels:
        return _with_a_frame_in_each_row(data, framing)
    _require_one_rate(data, framing)
    rows, length = len(data.features), framing.length
    changes = np.zeros(rows - 1, np.bool_)
    for column in data.recordings, data.groups, data.labels if by_label else None:
        if column is not None:
            changes |= column[1:] != column[:-1]
    changes[[row - 1 for row in data.breaks if 0 < row < rows]] = True
    firsts = np.append(0, np.flatnonzero(changes) + 1)
    sizes = np.diff(firsts, append=rows)
    if sizes.max() < length:
        raise InputError(
            f"{data.name}: a frame has {length:,} time steps, but the longest stretch of one "
            f"file{' and label' if by_label else ''} has {sizes.max():,}."
            + (" If each row is a whole frame, give --channels." if by_label else "")
        )
    counts = np.maximum((sizes - length) // framing.hop + 1, 0)
    places = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    starts = np.repeat(firsts, counts) + places * framing.hop
    framed = replace(data.part(starts, features=data.features), starts=starts)
    if data.labels is not None:
        framed = replace(framed, labels=_throughout(data.labels, starts, length))
    if short := sizes[counts == 0].tolist():
        note = f"left out {counted(sum(short), 'time step')} in stretches shorter than a frame"
        return replace(framed, notes=(*framed.notes, note))
    return framed


def _require_one_rate(data: Dataset, framing: Framing) -> None:
    """Of tables with a column of times. WAV files state their rate, and are checked when read."""
    periods = {quote(file): period for file, period in (data.periods or {}).items()}
    if framing.period and framing.period not in periods.values():
        periods["the training data"] = framing.period
    by_period = sorted((period.time, source) for source, period in periods.items())
    if by_period and by_period[-1][0] > _JITTER * by_period[0][0]:
        (short, fast), (long, slow) = by_period[0], by_period[-1]
        raise InputError(
            f"{data.name}: the sample rates differ. The time advances by {short:.3g} a row in "
            f"{fast}, and by {long:.3g} in {slow}. Resample them to one rate."
        )


def _with_a_frame_in_each_row(data: Dataset, framing: Framing) -> Dataset:
    (rows, width), length, channels = data.features.shape, framing.length, framing.channels
    wanted = f"{counted(channels, 'channel')} and {length:,} time steps"
    if data.planes and (data.planes, width) != (channels, channels * length):
        raise InputError(
            f"{data.name}: frames of {wanted} need an array of (cases, {channels}, {length}), "
            f"not ({rows}, {data.planes}, {width / data.planes:g})"
        )
    if width != channels * length:
        raise InputError(
            f"{data.name}: a frame of {wanted} has {channels * length:,} values, but a row has "
            f"{width:,}"
        )
    frames = data.features
    if data.planes:
        frames = frames.reshape(rows, channels, length).transpose(0, 2, 1)
    signal = np.ascontiguousarray(frames).reshape(-1, channels)
    return replace(data, features=signal, starts=length * np.arange(rows), planes=None)


def _throughout(
    labels: NDArray[np.int64], starts: NDArray[np.int64], length: int
) -> NDArray[np.int64]:
    """The label that all of a frame's time steps have, if there is one."""
    changes = np.flatnonzero(labels[1:] != labels[:-1])
    steady = np.searchsorted(changes, starts) == np.searchsorted(changes, starts + length - 1)
    return np.where(steady, labels[starts], UNLABELLED)
