"""The scaling and format of standard inputs: the usual ones, unless others do better.

Where `doubts` finds signs of a loss, a pilot learns half of the rows and answers the others, with
each candidate. The narrowest candidate that is not clearly worse than the best is taken.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from mark1.data import Dataset
from mark1.data.scaling import REACH, Scaling
from mark1.design.folds import FOLDS, folds_by_stretch, splits_of
from mark1.design.layers import layers_for
from mark1.design.options import MachineOptions
from mark1.design.sizing.doubts import TOLERANCE, Columns
from mark1.design.sizing.inputs import STANDARD_BITS, standard_format
from mark1.design.sizing.start import Start
from mark1.design.sizing.weights import size_machine
from mark1.model.learning import Trainer, classify
from mark1_golden import Format, seeded
from mark1_golden.fixed import Flags

TRIAL_ROWS = 2048
EXAMINED_VALUES, EXAMINED_ROWS = 16_384, 512
"""Every training pays for the checks in `doubts`, so they see only the larger of these amounts."""
FEWEST_ROWS = 20
"""Fewer rows could not show that one candidate is better than another."""
WIDTHS = (STANDARD_BITS, 10, 12, 14, 16)
GAIN_BITS = (0, 2, 4, 6)
PILOT_TABLES = 32
FIRST_HALF = FOLDS // 2 + 1
"""The folds in the pilot's first half. A class of two rows or more has rows in both halves."""


@dataclass(frozen=True)
class Candidate:
    scaling: Scaling
    bits: int = STANDARD_BITS
    gain_bits: int = 0
    """The scales are doubled this often, and the format has as many more whole bits.

    Weights are bounded, so a small difference between large inputs may otherwise not reach the
    margin.
    """

    def under(self, options: MachineOptions) -> tuple[Scaling, Format]:
        """The scaling and format. A given format is kept, with as much gain as it has room for."""
        bits, frac = options.input_bits or self.bits, options.input_frac
        whole = REACH.bit_length()
        if frac is not None and options.input_bits is None:
            bits = max(bits, whole + self.gain_bits + frac)
        room = bits - STANDARD_BITS if frac is None else bits - frac - whole
        gain_bits = max(0, min(self.gain_bits, room))
        if frac is None:
            frac = standard_format(bits).frac - gain_bits
        return replace(self.scaling, scale=self.scaling.scale * 2**gain_bits), Format(bits, frac)


def standard_inputs(options: MachineOptions, data: Dataset) -> tuple[Scaling, Format]:
    usual = Scaling.standard(data.features)
    # Given weights have formats of their own, which keep their answers.
    if options.init is not None or len(data.features) < max(FEWEST_ROWS, 2 * len(data.classes)):
        return Candidate(usual).under(options)
    scalings, coarse = _scalings(usual, data)
    if options.input_bits is not None and options.input_bits <= STANDARD_BITS:
        coarse = []
    if len(scalings) == 1 and not coarse:
        return Candidate(usual).under(options)

    pilot = _pilot(options)
    gains = GAIN_BITS[:1] if pilot.tables else GAIN_BITS  # A comparison has no use for a gain.
    sample = _sample(data, TRIAL_ROWS)
    hits = cache(lambda candidate: _hits(pilot, candidate, sample))
    # The scalings cost the same, so the best comes first, and of equals the one that keeps more.
    candidates = sorted(map(Candidate, reversed(scalings)), key=lambda each: -hits(each).sum())
    candidates += [
        Candidate(scaling, bits, gain_bits)
        for bits in WIDTHS[1:]
        for scaling in coarse
        for gain_bits in gains
        if gain_bits <= bits - STANDARD_BITS
    ]
    return _narrowest(candidates, hits).under(options)


def _sample(data: Dataset, count: int) -> Dataset:
    """About `count` rows, evenly spread and in order. Rare classes keep all of theirs."""
    labels = data.known_labels
    if len(labels) <= count:
        return data
    sizes = np.bincount(labels)
    quotas = np.arange(1, count + 1)
    quota = np.searchsorted(np.minimum(sizes, quotas[:, None]).sum(axis=1), count) + 1
    by_class = np.split(labels.astype(np.uint8).argsort(kind="stable"), sizes.cumsum()[:-1])
    kept = [rows[np.arange(quota) * len(rows) // quota] for rows in by_class if len(rows) > quota]
    kept += [rows for rows in by_class if len(rows) <= quota]
    return data.part(np.sort(np.concatenate(kept)))


def _scalings(usual: Scaling, data: Dataset) -> tuple[list[Scaling], list[Scaling]]:
    """The scalings that are worth a trial, and those of them for which 8 bits may be too few."""
    inputs = len(usual.scale)
    count = min(max(EXAMINED_VALUES // inputs, EXAMINED_ROWS, 4 * inputs), TRIAL_ROWS)
    sample = _sample(data, count)
    with np.errstate(over="ignore", invalid="ignore"):
        columns = Columns(sample.features, sample.known_labels)
        scalings = list(filter(None, [usual, columns.zoomed(usual)]))
        scalings += list(filter(None, map(columns.stretched, scalings)))
        return scalings, list(filter(columns.needs_more_bits, scalings))


def _narrowest(candidates: list[Candidate], hits: Callable[[Candidate], Flags]) -> Candidate:
    """The first candidate that is behind the best by no more than the tolerance, or by chance."""
    extremes = (each for each in candidates if each.bits in (WIDTHS[0], WIDTHS[-1]))
    best = max(map(hits, extremes), key=np.count_nonzero)

    def will_do(candidate: Candidate) -> bool:
        lost = np.count_nonzero(best) - np.count_nonzero(hits(candidate))
        by_chance = 3 * np.count_nonzero(best != hits(candidate)) ** 0.5
        return bool(lost <= max(TOLERANCE * len(best), by_chance))

    return next(filter(will_do, candidates))


def _pilot(options: MachineOptions) -> MachineOptions:
    """The hinge rule, with a few tables to stand for any layer."""
    tables = PILOT_TABLES if options.tables or options.a_units else None
    return MachineOptions(rule="hinge", tables=tables, balance=options.balance)


def _hits(pilot: MachineOptions, candidate: Candidate, data: Dataset) -> Flags:
    """For each row, whether a pilot that learned the other half answers it rightly."""
    scaling, form = candidate.under(pilot)
    inputs, labels = scaling.encode(data.features, form).inputs, data.known_labels
    hits = np.zeros(len(labels), np.bool_)
    for learned, held_out in splits_of(folds_by_stretch(labels) // FIRST_HALF):
        learned = learned[seeded.permutation(len(learned), pilot.seed)]
        layers = layers_for(pilot, scaling, form, data.part(learned))
        start = Start.from_options(pilot, scaling, len(data.classes), layers)
        epochs = 2 * pilot.epoch_limit  # Half of the rows need twice as many.
        trainer = Trainer(inputs[learned], labels[learned], epochs)
        machine = trainer.trained(size_machine(pilot, form, start, trainer, standardised=True))
        hits[held_out] = classify(machine, inputs[held_out]) == labels[held_out]
    return hits
