"""How the host chooses the tables' comparisons. It is all in integers, so a seed fixes it.

Each table draws 256 rows. For each bit it tries 8 random comparisons, and keeps the one that best
sorts those rows by class, by Gini's measure. The first quarter of the tables draw from all rows,
and are trained for 3 epochs. The others draw from the quarter of the rows that those found hardest.
"""

from dataclasses import dataclass

import numpy as np

from mark1_golden import seeded
from mark1_golden.compiled import Loop, inlined
from mark1_golden.fixed import Format, Raw, rows_of
from mark1_golden.layers.association import FIRING
from mark1_golden.layers.tables import TABLE_WEIGHTS, Tables
from mark1_golden.machine import Machine
from mark1_golden.rules.hinge import Hinge
from mark1_golden.trace import leads_of
from mark1_golden.training import model_of

DRAWN_ROWS = 256
"""Each table is chosen on its own few rows, which keeps the tables unlike one another."""
CANDIDATES = 8
PILOT_EPOCHS = 3


def random_tables(sensors: int, form: Format, count: int, bits: int, seed: int) -> Tables:
    """Comparisons for a machine that has no data to choose them from."""
    draws = seeded.integers("comparisons", seed, 2, count, bits)
    thresholds = form.lowest + draws[1] % (form.highest - form.lowest)
    wiring = rows_of(draws[0] % sensors)
    return Tables(sensors=sensors, format=form, wiring=wiring, thresholds=rows_of(thresholds))


@dataclass(frozen=True, eq=False)
class Chooser:
    """Chooses tables that sort these samples by their labels."""

    inputs: Raw
    labels: Raw
    format: Format
    classes: int
    bits: int
    seed: int
    class_counts: tuple[int, ...] = ()
    """For balance: how common each class is."""

    def tables(self, count: int) -> Tables:
        """A quarter are chosen on all rows, and the others on the rows that those find hardest."""
        order = seeded.permutation(len(self.labels), self.seed)
        first = self._chosen("first", max(1, count // 4), order)
        if count == 1:
            return self._layer(first)
        gaps = self._gaps(self._layer(first), order)
        hardest = order[np.argsort(gaps, kind="stable")[: max(DRAWN_ROWS, len(order) // 4)]]
        rest = self._chosen("rest", count - len(first), hardest)
        return self._layer(np.concatenate([first, rest]))

    def _odds(self, labels: Raw) -> Raw:
        """Each row's odds of being drawn. With balance, they are inverse to its class's size."""
        if not self.class_counts:
            return np.ones(len(labels), np.int64)
        odds: Raw = (max(self.class_counts) << 8) // np.array(self.class_counts)[labels]
        return odds

    def _layer(self, comparisons: Raw) -> Tables:
        return Tables(
            sensors=self.inputs.shape[1],
            format=self.format,
            wiring=rows_of(comparisons[..., 0]),
            thresholds=rows_of(comparisons[..., 1]),
        )

    def _chosen(self, stage: str, count: int, pool: Raw) -> Raw:
        """By table and bit: an input and its threshold."""
        drawn = min(DRAWN_ROWS, len(self.labels))
        odds = np.cumsum(self._odds(self.labels[pool]))
        tickets = seeded.integers(f"{stage} rows", self.seed, count, drawn) % odds[-1]
        rows = pool[np.searchsorted(odds, tickets, side="right")]
        draws = seeded.integers(f"{stage} candidates", self.seed, 2, count, self.bits, CANDIDATES)
        sensors = draws[0] % self.inputs.shape[1]
        donors = rows[np.arange(count)[:, None, None], draws[1] % drawn]
        candidates = np.stack([sensors, self.inputs[donors, sensors]], axis=-1)
        chosen = np.empty((count, self.bits, 2), np.int64)
        cells = np.zeros(rows.shape, np.int64)
        counts = np.zeros((1 << self.bits, self.classes + 2), np.int64)
        loop = _choose.sized(sensors.size * drawn)
        loop(self.inputs, self.labels, rows, candidates, cells, counts, chosen)
        return chosen

    def _gaps(self, layer: Tables, order: Raw) -> Raw:
        """How far each row's label is ahead of its best rival, in a short training's last epoch."""
        pilot = Machine(
            inputs=layer.units,
            input_format=FIRING,
            weight_format=TABLE_WEIGHTS,
            classes=self.classes,
            layers=(layer,),
            rule=Hinge(balance=bool(self.class_counts), class_counts=self.class_counts),
        )
        labels, gaps = self.labels[order], np.empty(len(order), np.int64)
        start = 0
        for trace in model_of(pilot).course(self.inputs[order], labels, PILOT_EPOCHS):
            rows = slice(start, start + len(trace.sums))
            gaps[rows], start = leads_of(trace.sums, labels[rows]), rows.stop % len(order)
        return gaps


_SIZE, _SQUARES = -2, -1
"""A cell's row of `counts` has a count for each class, their sum, and the sum of their squares."""


@inlined
def _purity(values: Raw, threshold: int, labels: Raw, rows: Raw, cells: Raw, counts: Raw) -> int:
    """Gini's measure of the cells, once this comparison has split each of them in two."""
    for cell, column in np.ndindex(counts.shape):
        counts[cell, column] = 0
    for n in range(len(rows)):
        cell, label = 2 * cells[n] + (values[rows[n]] > threshold), labels[rows[n]]
        counts[cell, _SQUARES] += 2 * counts[cell, label] + 1
        counts[cell, label] += 1
        counts[cell, _SIZE] += 1
    purity = 0
    for cell in range(len(counts)):
        if counts[cell, _SIZE]:
            purity += (counts[cell, _SQUARES] << 8) // counts[cell, _SIZE]
    return purity


@Loop
def _choose(
    inputs: Raw, labels: Raw, rows: Raw, candidates: Raw, cells: Raw, counts: Raw, chosen: Raw
) -> None:
    """For each table and then each bit, the first candidate that leaves its rows purest."""
    for table, bit in np.ndindex(chosen.shape[:2]):
        best, split = -1, counts[: 2 << bit]
        for n in range(candidates.shape[2]):
            sensor, threshold = candidates[table, bit, n, 0], candidates[table, bit, n, 1]
            purity = _purity(inputs[:, sensor], threshold, labels, rows[table], cells[table], split)
            if purity > best:
                best, chosen[table, bit, 0], chosen[table, bit, 1] = purity, sensor, threshold
        for n in range(rows.shape[1]):
            above = inputs[rows[table, n], chosen[table, bit, 0]] > chosen[table, bit, 1]
            cells[table, n] = 2 * cells[table, n] + above
