"""Replays a run on the model, stopping to look at the weights."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mark1.data.scaling import Reals
from mark1.design.job import Job
from mark1_golden import Raw, model_of


def weight_history(job: Job, times: list[int]) -> tuple[list[int], Reals]:
    """How many samples had been presented at each look, and a row of all the weights for it.

    The looks are at `times`, which run from 0 to the run's end, or as near as the rule allows.
    """
    if job.machine.shuffles or job.machine.memory:
        return _between_blocks(job, times[-1], len(times))
    return _at_times(job, times)


def _at_times(job: Job, times: list[int]) -> tuple[list[int], Reals]:
    machine, inputs = job.trainer.behind_frames(job.machine)
    model, labels = model_of(machine), job.training.labels
    history = [_snapshot(model.weights)]
    for now, until in pairwise(times):
        while now < until:
            first = now % len(labels)
            rows = slice(first, min(first + until - now, len(labels)))
            model.present(inputs[rows], labels[rows])
            now += rows.stop - first
        if until == times[-1]:
            model.flush()
        history.append(_snapshot(model.weights))
    return times, job.machine.weight_format.real(history)


def _between_blocks(job: Job, samples: int, count: int) -> tuple[list[int], Reals]:
    """For a rule that orders the samples itself: its weights are visible only between blocks."""
    machine, inputs = job.trainer.behind_frames(job.machine)
    model, now = model_of(machine), 0
    times, history, gap = [0], [_snapshot(model.weights)], samples / count
    for trace in model.course(inputs, job.training.labels, job.options.epoch_limit):
        now += len(trace.sums)
        if now >= times[-1] + gap:
            times.append(now)
            history.append(_snapshot(model.weights))
        if len(times) > 2 * count:
            times, history, gap = times[::2], history[::2], 2 * gap
    history.append(_snapshot(model.weights))
    return [*times, now], job.machine.weight_format.real(history)


def _snapshot(weights: Raw) -> NDArray[np.float32]:
    return weights.ravel().astype(np.float32)
