"""A training run as the textbook's table: one row for each sample presented."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, repeat
from typing import Any, NamedTuple, Self

import numpy as np

from mark1.design.job import Job
from mark1_golden import InputError, Machine, Raw, model_of
from mark1_golden.shuffle import epoch_orders
from mark1_sim.bench.job import Observed

MOST_STEPS, MOST_NUMBERS = 10_000, 1_000_000


class Step(NamedTuple):
    """Values are raw. The weights are those that the sample reads, with a row for each unit."""

    epoch: int
    row: int
    """The sample's row in the data, counted from 1."""
    features: Raw
    sums: Raw
    answer: int
    label: int
    before: Raw
    after: Raw
    """What the next sample would find. With a delay, that is without the pending updates."""


def step_limit(machine: Machine) -> int:
    numbers = machine.features + machine.units * (machine.weights_per_sample + 1)
    return max(1, min(MOST_STEPS, MOST_NUMBERS // numbers))


def check_steps(machine: Machine) -> None:
    if machine.rule.NEEDS_MEMORY:
        raise InputError(
            f"--steps cannot go with --rule {machine.rule.NAME}, which scores the whole data set "
            "between its updates"
        )


@dataclass(frozen=True, eq=False)
class Steps:
    """The start of a run, up to `step_limit`."""

    job: Job
    values: Observed
    measured: tuple[str, ...] | None = None
    """Which of the values came from the hardware. None if there was no hardware."""

    @classmethod
    def of(cls, job: Job) -> Self:
        training, limit, traces = job.training, step_limit(job.machine), []
        model = model_of(job.machine)
        for trace in model.course(training.inputs, training.labels, job.options.epoch_limit, True):
            traces.append(trace)
            if (limit := limit - len(trace.sums)) <= 0:
                break
        names = ("sums", "classes", "updated", "history")
        end = step_limit(job.machine)
        return cls(job, {n: np.concatenate([getattr(t, n) for t in traces])[:end] for n in names})

    def measured_as(self, observed: Observed) -> Self:
        """Takes the hardware's values where it showed them, and ends at the first wrong one."""
        values, end = self.values | observed, len(self)
        for name, seen in observed.items():
            count = min(len(seen), len(self.values[name]))
            differs = (seen[:count] != self.values[name][:count]).any(tuple(range(1, seen.ndim)))
            is_wrong = bool(differs.any())
            right = int(differs.argmax()) if is_wrong else count
            if name != "history":
                end = min(end, right + is_wrong)
            elif len(later := np.flatnonzero(values["updated"])[right:]):
                # The history has a row for each update, which shows `delay` samples later.
                end = min(end, int(later[0]) + is_wrong + self.job.machine.delay)
        cut = {name: rows[:end] for name, rows in values.items()}
        return replace(self, values=cut, measured=tuple(observed))

    def __len__(self) -> int:
        return len(self.values["sums"])

    def __iter__(self) -> Iterator[Step]:
        machine, training, values = self.job.machine, self.job.training, self.values
        order = self._order()
        features = machine.features_of(training.inputs[order])
        rows = order if training.order is None else training.order[order]
        weights, history = np.array(machine.initial_weights, np.int64), iter(values["history"])
        for n, sample in enumerate(order):
            read = machine.weights_read(features[n])
            before, due = weights[:, read], n - machine.delay
            if due >= 0 and values["updated"][due]:
                weights[:, machine.weights_read(features[due])] = next(history)
            yield Step(
                epoch=n // len(training.labels) + 1,
                row=int(rows[n]) + 1,
                features=features[n],
                sums=values["sums"][n],
                answer=int(values["classes"][n]),
                label=int(training.labels[sample]),
                before=before,
                after=weights[:, read],
            )

    def as_json(self, step: Step) -> dict[str, Any]:
        machine, classes = self.job.machine, self.job.layout.classes
        sums, weights = machine.sum_format.real(step.sums), machine.weight_format.real(step.after)
        return {
            "epoch": step.epoch,
            "row": step.row,
            "inputs": machine.feature_format.real(step.features).tolist(),
            "sum": sums.tolist() if machine.units > 1 else sums.item(),
            "answer": classes[step.answer],
            "label": classes[step.label],
            "weights": weights[:, : machine.features].tolist(),
            "bias": weights[:, -1].tolist() if machine.has_bias else [0.0] * machine.units,
        }

    def _order(self) -> Raw:
        machine, rows = self.job.machine, len(self.job.training.labels)
        orders = epoch_orders(rows, machine.seed) if machine.shuffles else repeat(np.arange(rows))
        return np.concatenate(list(islice(orders, len(self) // rows + 1)))[: len(self)]
