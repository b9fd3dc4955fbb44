"""A design with the samples to train and test it on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.common.wording import counted, listing, number
from mark1.data import Dataset, Layout
from mark1.data.cutting import cut
from mark1.data.scaling import Encoded, Scaling
from mark1.design.design import Basis, Design, conditioned, design_for
from mark1.design.layers import layers_for, readings
from mark1.design.options import MachineOptions
from mark1.design.sizing import Extent, Start, plain_format
from mark1.design.sizing.given import GivenWeights, needs_no_scaling
from mark1.design.sizing.signal import signal_inputs
from mark1.design.sizing.standard import standard_inputs
from mark1.design.spare_classes import data_without_room
from mark1.model.learning import Outcome, Trainer
from mark1.model.model import Model
from mark1.model.seen import Seen
from mark1_golden import Machine, Raw, seeded


@dataclass(frozen=True, eq=False)
class Samples:
    """Data as the machine sees it. `inputs` and `labels` are in the order of presentation."""

    data: Dataset
    encoded: Encoded
    """The scaled rows, in the order of presentation. The time steps of frames keep their own."""
    labels: Raw
    readings: Raw | None = None
    """The values before scaling, for a core that does that itself."""
    order: Raw | None = None
    """The data's row for each sample, if they are shuffled."""

    @property
    def inputs(self) -> Raw:
        return self.scaled if self.readings is None else self.readings

    @property
    def scaled(self) -> Raw:
        """The inputs after scaling, as a `Model` takes them."""
        rows = self.encoded.inputs
        return self.data.samples_of(rows, self.order) if self.data.framing else rows

    @property
    def notes(self) -> list[str]:
        return notes_on(self.data, self.encoded)


@dataclass(frozen=True, eq=False)
class Job(Design):
    training: Samples
    test: Samples | None
    trainer: Trainer

    @property
    def layout(self) -> Layout:
        return self.training.data.layout

    def model_with(self, machine: Machine) -> Model:
        return Model(machine, self.basis.scaling, self.layout, self.basis.seen)

    @cached_property
    def features(self) -> Raw:
        """The training samples as they reach the output units, after any layers."""
        return self.machine.features_of(self.training.inputs)

    @property
    def outcome(self) -> Outcome:
        """The golden model's run."""
        return self.trainer.outcome(self.machine)


def framed(data: Dataset, options: MachineOptions) -> Dataset:
    return cut(data, options.frame, options.hop, options.channels)


def basis_for(options: MachineOptions, data: Dataset, test: Dataset | None = None) -> Basis:
    """Fit the scaling and the inputs' format to the training data.

    `test` counts only for weights that were given, which must keep their answers on it too.
    """
    layout, spare = data.layout, len(data.layout.spare)
    data = data_without_room(data)
    tables = _tables(data, test)
    default = "none" if needs_no_scaling(options, tables) else data.default_scale
    scale = "standard" if data.framing else options.scale_for(default)
    options = options.with_rule(scale)
    if data.framing:
        scaling, input_format = signal_inputs(options, data.features)
    elif scale == "standard":
        scaling, input_format = standard_inputs(options, data)
    else:
        scaling = Scaling.none(data.features.shape[1])
        input_format = plain_format(Extent.of(data.features), options)
    layers = layers_for(options, scaling, input_format, data)
    start = Start.from_options(options, scaling, len(layout.classes), layers)
    if given := GivenWeights.on(tables, options, scaling, start):
        input_format, start = given.fit(input_format, start)
    return Basis(scaling, input_format, replace(start, spare_classes=spare), layout)


def job_for(
    options: MachineOptions, data: Dataset, test: Dataset | None = None, basis: Basis | None = None
) -> Job:
    """Size a machine for the data. Without a `basis`, one is fitted to the data."""
    basis = basis or basis_for(options, data, test)
    options = options.with_rule(basis.scale)
    basis = replace(basis, seen=Seen.of(data) | basis.seen)
    basis = conditioned(basis, options, has_data=True)
    training = samples_for(basis, data)
    if basis.scale == "standard" if options.shuffle is None else options.shuffle:
        training = _shuffled(training, options.seed)
    held_out = None if test is None else samples_for(basis, test)
    trainer = Trainer(training.inputs, training.labels, options.epoch_limit, data.class_weights)
    design = design_for(options, basis, trainer)
    notes = _guessed_scales(basis.scaling, data) + training.notes
    notes += held_out.notes if held_out else []
    if given := GivenWeights.on(_tables(data, test), options, basis.scaling, basis.start):
        notes += given.check(design.machine)
    return Job(options, basis, design.machine, (*notes, *design.notes), training, held_out, trainer)


def _guessed_scales(scaling: Scaling, data: Dataset) -> list[str]:
    if not scaling.guessed:
        return []
    names = data.layout.input_names
    return [
        f"{data.name}: a feature that is constant in training gets a guessed scale, which may not "
        f"suit it if it varies later: {listing([names[n] for n in scaling.guessed], 3)}"
    ]


def notes_on(data: Dataset, encoded: Encoded) -> list[str]:
    """The reader's remarks, and what the inputs' format did to the values."""
    notes = *data.notes, *losses(data, encoded), *unseen_changes(data, encoded)
    return [f"{data.name}: {note}" for note in notes]


def unseen_changes(data: Dataset, encoded: Encoded) -> list[str]:
    """A note if a feature that was constant in training now varies too little for its scale."""
    scaling, form = encoded.scaling, encoded.format
    if not (columns := scaling.unresolved(data.features, form)):
        return []
    names, spacing = data.layout.input_names, form.real(1) / scaling.scale[columns[0]]
    return [
        f"the core cannot see changes in {listing([names[n] for n in columns], 3)}: the training "
        "values were constant, so the scale is a guess, and it resolves no less than "
        f"{number(float(spacing))}. Train a new model on data in which they vary"
    ]


def losses(data: Dataset, encoded: Encoded) -> list[str]:
    """Notes on the values that were clipped, and on unscaled ones that were rounded."""
    notes, total = [], counted(encoded.inputs.size, "value")
    form, plain = encoded.format, encoded.scaling.kind == "none"
    if encoded.rounded and plain:
        notes.append(
            f"{encoded.rounded:,} of {total} rounded to {counted(form.frac, 'fraction bit')}"
        )
    if clipped := int(encoded.clipped.sum()):
        names, counts = data.layout.input_names, encoded.clipped
        worst = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        low, high = (number(end) for end in form.real([form.lowest, form.highest]))
        notes.append(
            f"{clipped:,} of {total} clipped to the {'' if plain else 'scaled '}inputs' range, "
            f"{low} to {high}, in {listing([names[column] for column in worst], 3)}"
        )
    return notes


def _tables(data: Dataset, test: Dataset | None) -> list[NDArray[Any]]:
    return [data.features] if test is None else [data.features, test.features]


def samples_for(basis: Basis, data: Dataset) -> Samples:
    on_chip = basis.start.conditioning
    raw = readings(data.features, on_chip.format, data.name) if on_chip else None
    encoded = basis.scaling.encode(data.features, basis.input_format)
    return Samples(data, encoded, data.known_labels, raw)


def _shuffled(samples: Samples, seed: int) -> Samples:
    order = seeded.permutation(len(samples.labels), seed)
    if samples.data.framing:
        return replace(samples, labels=samples.labels[order], order=order)
    encoded = replace(samples.encoded, inputs=samples.encoded.inputs.take(order, axis=0))
    raw = None if samples.readings is None else samples.readings[order]
    return Samples(samples.data, encoded, samples.labels[order], raw, order)
