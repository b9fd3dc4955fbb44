"""Whether a log that trains poorly is a raw signal, and which length of frame then does well."""

import math
import time
from dataclasses import replace

import numpy as np

from mark1.analysis.cross_validation import held_out_score, is_judged_by_folds
from mark1.data import Dataset
from mark1.design.job import Job, framed
from mark1.design.variants import continues_a_model
from mark1_golden import InputError

LENGTHS = (16, 64, 256, 1024)
MOST_CHANNELS = 64
SHORTEST_RUN = 2 * LENGTHS[0]
EXAMINED_ROWS = 100_000
BEYOND_CHANCE = 5
"""Standard errors."""
TRIAL_FRAMES = 1000
CLEAR = 3
"""Standard errors, by which frames must do better than single rows."""
CLOSE = 0.01
"""A shorter frame answers sooner, so it is preferred if it is no further than this behind."""


def advice_on_frames(job: Job, accuracy: float, deadline: float) -> str | None:
    """If frames that are held out score clearly above this `accuracy` on the training rows."""
    data = job.training.data
    if job.machine.hidden_layers or continues_a_model(job) or not looks_like_a_signal(data):
        return None
    scores = {}
    for length in LENGTHS:
        if 2 * length > _usual_run(data) or time.monotonic() > deadline:
            break
        try:
            options = replace(job.options, frame=length)
            frames = framed(data, options)
            if not is_judged_by_folds(frames):
                break
            some = frames.part(np.arange(0, frames.count, -(-frames.count // TRIAL_FRAMES)))
            score = held_out_score(options, some)
        except InputError:  # The frame is too long for some class, or an option forbids it.
            break
        if score.accuracy - CLEAR * score.standard_error > accuracy:
            scores[length] = score.accuracy
    if not scores:
        return None
    length = min(each for each in scores if scores[each] >= max(scores.values()) - CLOSE)
    return (
        "The rows look like the time steps of a signal, where one row alone says little. "
        f"With --frame {length}, training gets {scores[length]:.1%} of held-out frames right."
    )


def looks_like_a_signal(data: Dataset) -> bool:
    """A table that is sorted by class has long runs too, and its frames would score well. But no
    class of it comes round again, and no row depends on the one before."""
    if data.layout.categories or data.features.shape[1] > MOST_CHANNELS:
        return False
    if _usual_run(data) < SHORTEST_RUN:
        return False
    labels = data.known_labels
    runs = 1 + np.count_nonzero(np.diff(labels))
    return bool(data.layout.sampling or runs >= 2 * len(data.classes) or _follows_on(data))


def _usual_run(data: Dataset) -> float:
    """The median length of the runs of one label."""
    ends = np.flatnonzero(np.diff(data.known_labels, append=-1))
    return float(np.median(np.diff(ends, prepend=-1)))


def _follows_on(data: Dataset) -> bool:
    """Whether a value, or its distance from its class's median, says something of the next."""
    labels = data.known_labels[:EXAMINED_ROWS]
    agreement = np.zeros(2 * data.features.shape[1])
    for label in np.unique(labels):
        values = data.features[:EXAMINED_ROWS][labels == label] / 4  # No difference overflows.
        both = np.hstack([values, abs(values - np.median(values, axis=0))])
        is_high = both > np.median(both, axis=0)
        centred = is_high - is_high.mean(axis=0)
        agreement += 4 * (centred[1:] * centred[:-1]).sum(axis=0)
    return bool(abs(agreement).max() > BEYOND_CHANCE * math.sqrt(len(labels)))
