"""A log from the field, as a deployed core meets it: in order, and with only some rows labelled."""

from typing import Any, NamedTuple

import numpy as np

from mark1.data.labels import UNLABELLED
from mark1.data.sources import Data, read_like
from mark1.design.design import Design
from mark1.design.job import Samples, samples_for
from mark1_golden import InputError, Machine, Raw, seeded
from mark1_golden.fixed import Flags


class Presentation(NamedTuple):
    """The samples that a core is sent for a log."""

    inputs: Raw
    labels: Raw
    learn: Flags
    answering: Raw
    """For each row of the log, the sample whose result is its answer."""


def read_log(data: Data, design: Design, reading: dict[str, Any]) -> Samples:
    layout = design.basis.layout
    assert layout is not None
    log = samples_for(design.basis, read_like(data, layout, reading, need_labels=True, gaps=True))
    if (log.labels == UNLABELLED).all():
        raise InputError(
            f"{log.data.name}: no row has a label, so there is nothing to learn from or to score. "
            "`mark1 predict` answers unlabelled rows."
        )
    return log


def rows_to_learn(log: Samples, label_every: int, seed: int) -> Raw:
    """One of every `label_every` labelled rows, drawn at random: a fixed stride would meet only
    some of the classes where the labels take turns."""
    labelled = np.flatnonzero(log.labels != UNLABELLED)
    starts = np.arange(0, len(labelled), min(label_every, len(labelled)))
    lengths = np.diff(starts, append=len(labelled))
    drawn: Raw = starts + seeded.integers("labelled rows", seed, len(starts)) % lengths
    return labelled[drawn]


def repeated_labels(log: Samples, learned: Raw) -> Raw:
    """For each row, the last label that the core was given before it."""
    given_before = np.searchsorted(learned, np.arange(len(log.labels)))
    return np.append(UNLABELLED, log.labels[learned])[given_before]


def presentation(machine: Machine, log: Samples, learned: Raw) -> Presentation:
    """Each row is answered, and then learned from if it is one of the `learned` rows."""
    repeats = np.ones(len(log.labels), np.int64)
    if machine.storage.vectors:
        # A sample that learns is summed with the working weights, and not with the kept vectors
        # that the rule answers with. So the row is first sent without learning.
        repeats[learned] = 2
    ends = repeats.cumsum()
    learn = np.zeros(ends[-1], np.bool_)
    learn[ends[learned] - 1] = True
    labels = np.where(learn, log.labels.repeat(repeats), 0)
    return Presentation(log.inputs.repeat(repeats, axis=0), labels, learn, ends - repeats)
