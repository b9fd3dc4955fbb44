"""Keeps what a core puts out at the start of its training, to be shown step by step."""

import numpy as np

from mark1_golden import Machine, Raw
from mark1_sim.bench.job import Observed
from mark1_sim.bench.script import CLASS, FIRST_SUM, UPDATED


class Observer:
    def __init__(self, machine: Machine, limit: int) -> None:
        self._shape, self._limit = (machine.units, machine.weights_per_sample), limit
        self._sees_all_units = not machine.serial
        self._results: Raw = np.empty((0, FIRST_SUM + machine.units), np.int64)
        self._updates: Raw = np.empty((0, *self._shape), np.int64)

    def add(self, results: Raw, updates: Raw) -> None:
        """`results` are a record's, and `updates` the weights after each whole update."""
        if self._sees_all_units:
            updates = updates[: self._limit - len(self._updates)].reshape(-1, *self._shape)
            self._updates = np.concatenate([self._updates, updates])
        self._results = np.concatenate([self._results, results[: self._limit - len(self._results)]])

    def observed(self, absent: frozenset[str], traced: bool) -> Observed:
        if not len(self._results):
            return {}
        by_port = {
            "result_class": ("classes", self._results[:, CLASS]),
            "result_updated": ("updated", self._results[:, UPDATED]),
            "result_sums": ("sums", self._results[:, FIRST_SUM:]),
        }
        if traced and self._sees_all_units:
            by_port["trace_valid"] = ("history", self._updates)
        return dict(values for port, values in by_port.items() if port not in absent)
