"""Learning a batch at a time, when the first batch may be too small to measure anything on."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mark1.data import Dataset
from mark1.data.scaling import Scaling
from mark1.design.design import Basis
from mark1.design.job import basis_for, job_for
from mark1.design.options import MachineOptions
from mark1.design.sizing import Extent, Start, widened
from mark1.design.sizing.standard import standard_inputs
from mark1.model.model import Model

WARM_UP = 200
"""Until a stream has this many samples, training restarts whenever the scaling is measured."""
SAMPLE_ROWS = 1000
GROWTH = 1.25
"""A stream is measured again when it has grown by this factor."""
STALE_OFFSET = 0.5
STALE_SCALE = 2
"""After the warm-up, a feature is rescaled once its mean has moved by STALE_OFFSET
standard deviations, or its scale has changed by the factor STALE_SCALE."""


@dataclass(frozen=True, eq=False)
class Stream:
    """The samples so far: at first all of them in order, and later a random subset."""

    sample: Dataset
    count: int
    measured_at: int
    """The count at which the scaling was last measured."""
    constant: NDArray[np.bool_]
    """The features that have had only one value."""

    @classmethod
    def of(cls, batch: Dataset, seed: int) -> Self:
        x = batch.features
        rows: Any = np.arange(len(x))
        if len(x) > SAMPLE_ROWS:
            rows = np.random.default_rng(seed).choice(rows, SAMPLE_ROWS, replace=False)
        sample = _with(batch, x[rows], batch.known_labels[rows])
        return cls(sample, count=len(x), measured_at=len(x), constant=(x == x[0]).all(axis=0))

    def advance(self, model: Model, batch: Dataset, options: MachineOptions) -> tuple[Self, Basis]:
        """The stream with this batch in it, and the basis on which to learn the batch."""
        count = self.count + len(batch.features)
        constant = self.constant & (batch.features == self.sample.features[0]).all(axis=0)
        newly_varying, warming = self.constant & ~constant, self.count < WARM_UP
        due = count >= GROWTH * self.measured_at or newly_varying.any()
        sample = self._resampled(batch, options.seed)
        basis = continued(model, batch, options)
        if model.scaling.kind == "none":
            # Unscaled inputs just widen, unless one of these options depends on their format.
            if warming and (
                model.machine.hidden_layers or options.input_bits or options.init is not None
            ):
                basis = self._relearned(batch, options)
        elif due and warming:
            basis = self._relearned(batch, options)
        elif due and options.core_rule.LEARNS:
            # The draw may have missed the one value in which a feature first differs.
            data = _joined(sample, batch) if newly_varying.any() else sample
            basis = replace(basis, scaling=_rescaled(basis, data, options, newly_varying))
        return type(self)(sample, count, count if due else self.measured_at, constant), basis

    def _relearned(self, batch: Dataset, options: MachineOptions) -> Basis:
        basis = basis_for(options, _joined(self.sample, batch))
        if not options.core_rule.LEARNS:
            return basis
        earlier = job_for(replace(options, on_chip=False, memory=None), self.sample, basis=basis)
        trained = earlier.trainer.trained(earlier.machine)
        return replace(earlier.basis, start=Start.from_machine(trained))

    def _resampled(self, batch: Dataset, seed: int) -> Dataset:
        """Reservoir sampling, in which every sample so far is as likely to be kept."""
        places = np.arange(self.count, self.count + len(batch.features))
        drawn = np.random.default_rng([seed, self.count]).integers(places + 1)
        places = np.where(places < SAMPLE_ROWS, places, drawn)
        kept = np.flatnonzero(places < SAMPLE_ROWS)
        if not kept.size:
            return self.sample
        size = min(self.count + len(places), SAMPLE_ROWS)
        features = np.resize(self.sample.features, (size, batch.features.shape[1]))
        labels = np.resize(self.sample.known_labels, size)
        features[places[kept]] = batch.features[kept]
        labels[places[kept]] = batch.known_labels[kept]
        return _with(batch, features, labels)


def continued(model: Model, batch: Dataset, options: MachineOptions) -> Basis:
    """The model as it is, but with unscaled inputs widened to hold the batch."""
    machine, form = model.machine, model.machine.scaled_format
    if model.scaling.kind == "none" and not machine.hidden_layers:
        form = widened(form, Extent.of(batch.features), options)
    return Basis(model.scaling, form, Start.from_machine(machine), model.layout, model.seen)


def _rescaled(
    basis: Basis, data: Dataset, options: MachineOptions, newly_varying: NDArray[np.bool_]
) -> Scaling:
    """Rescale the stale features. The raw weights stay, and further learning adapts them."""
    old, form, features = basis.scaling, basis.input_format, data.features
    new, _ = standard_inputs(replace(options, input_bits=form.bits, input_frac=form.frac), data)
    moved = abs(new.offset - old.offset) * new.scale > STALE_OFFSET
    stretched = np.maximum(new.scale, old.scale) > STALE_SCALE * np.minimum(new.scale, old.scale)
    stale = newly_varying | ((moved | stretched) & (features != features[0]).any(axis=0))
    offset, scale = np.where(stale, [new.offset, new.scale], [old.offset, old.scale])
    return Scaling("standard", offset, scale, tuple(n for n in old.guessed if not stale[n]))


def _joined(first: Dataset, second: Dataset) -> Dataset:
    features = np.concatenate([first.features, second.features])
    return _with(first, features, np.concatenate([first.known_labels, second.known_labels]))


def _with(data: Dataset, features: NDArray[Any], labels: NDArray[np.int64]) -> Dataset:
    return replace(data, features=features.astype(np.float64, copy=False), labels=labels)
