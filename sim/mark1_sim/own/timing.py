"""Finds a module whose answers are right, but do not come in the same clock as result_valid."""

from collections.abc import Iterator, Sequence

import numpy as np

from mark1_golden import Raw, model_of
from mark1_sim.bench.script import CLASS
from mark1_sim.own.history import History, Load

MOST_SAMPLES_APART = 8


def slip_of_timing(histories: Sequence[History]) -> list[str]:
    """The last history is short, so it is tried alone first."""
    return _moved_answers(histories[-1:]) and _moved_answers(histories)


def _moved_answers(histories: Sequence[History]) -> list[str]:
    """Tries the right answers moved by a few samples, within each run of samples played."""
    runs = [run for history in histories for run in _given_and_right(history)]
    for n in range(1, MOST_SAMPLES_APART + 1):
        if all(np.array_equal(right[n:], right[:-n]) for _, right in runs):
            continue  # moving these answers would change nothing
        samples = "one sample" if n == 1 else f"{n} samples"
        if all(np.array_equal(given[n:], right[:-n]) for given, right in runs):
            return [f"result_valid is too early: result_class is the answer of {samples} before"]
        if all(np.array_equal(given[:-n], right[n:]) for given, right in runs):
            return [f"result_valid is too late: result_class is the answer of {samples} later"]
    return []


def _given_and_right(history: History) -> Iterator[tuple[Raw, Raw]]:
    """The module's answers and the model's, for each script."""
    model, right = model_of(history.machine), []
    for event in history.events():
        if isinstance(event, Load):
            model.weights[event.unit, event.input] = event.weight
        else:
            trace = model.present(event.inputs[None], np.array([event.label]), event.learn)
            right.append(trace.classes[0])
    start = 0
    for _, record in history.played:
        given = record.results[:, CLASS]
        yield given, np.array(right[start : start + len(given)])
        start += len(given)
