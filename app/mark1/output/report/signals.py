"""A picture of what a core with frames has to tell apart."""

from dataclasses import dataclass

import numpy as np

from mark1.analysis.metrics import Metrics
from mark1.common.wording import counted
from mark1.output.report.chart import colour

MOST_CLASSES, MOST_CHANNELS = 12, 8
WIDTH, HEIGHT = 300, 120


@dataclass(frozen=True)
class Gallery:
    caption: str
    frames: dict[str, list[tuple[str, str]]]
    """By class: each channel's colour and path."""
    width: int = WIDTH
    height: int = HEIGHT


def frame_of_each_class(result: Metrics) -> Gallery | None:
    """A channel has its own band, and the same scale in every class."""
    data = result.job.training.data
    if not (framing := data.framing):
        return None
    numbers = np.unique(data.known_labels)[:MOST_CLASSES]
    rows = [np.flatnonzero(data.known_labels == number) for number in numbers]
    frames = data.samples_of(data.features)[np.array([each[len(each) // 2] for each in rows])]
    values = frames.reshape(len(rows), framing.length, -1)[:, :, :MOST_CHANNELS].astype(float)
    low, high = values.min(axis=(0, 1)), values.max(axis=(0, 1))
    depths = (high - values) / np.where(high > low, high - low, 1)
    channels = values.shape[2]
    down = HEIGHT * (np.arange(channels) + 0.05 + 0.9 * depths) / channels
    across = np.linspace(0, WIDTH, framing.length)
    # Where there are more time steps than can be seen, each group is drawn by its extremes.
    groups = np.arange(0, framing.length, -(-framing.length // WIDTH))
    if len(groups) < framing.length:
        extremes = np.minimum.reduceat(down, groups, 1), np.maximum.reduceat(down, groups, 1)
        down = np.stack(extremes, axis=2).reshape(len(rows), -1, channels)
        across = across[groups].repeat(2)
    drawn = {
        str(data.classes[number]): [
            (colour(n), "M" + "L".join(map("{:.1f},{:.1f}".format, across, trace)))
            for n, trace in enumerate(frame.T)
        ]
        for number, frame in zip(numbers, down, strict=True)
    }
    caption = f"The middle training frame of each class: {counted(framing.length, 'time step')}"
    if framing.channels > 1:
        caption += f" of {'the first ' * (channels < framing.channels)}{channels} channels"
    return Gallery(f"{caption}. All classes are drawn to the same scale.", drawn)
