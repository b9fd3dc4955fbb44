"""How a core did over a log, as JSON and as text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mark1.common.notebook import ShownAsText
from mark1.common.wording import columns, counted, printable, share, table
from mark1.data import Dataset
from mark1.data.labels import UNLABELLED
from mark1.design.design import Design
from mark1.design.formats import formats_summary
from mark1.design.job import Samples
from mark1.model.model import Model
from mark1_golden import Raw

MOST_STRETCHES = 100
PRINTED_STRETCHES = 10
STRETCH_ROWS = 50
"""A stretch has at least this many labelled rows, since accuracy over fewer is mostly noise."""
IN_RUNS = 0.25
"""Labels come in runs if repeating the last one avoids this share of the errors that it would make
on the same rows shuffled."""
NO_BETTER = 0.02
"""A core that beats repeating the last label by no more than this may be doing only that."""
REAL_GAIN = 0.02
"""If learning adds less accuracy than this, there is no gain for repeating to explain."""


class HeldOut(NamedTuple):
    """The rows of `--test`, and how many were answered correctly before the log and after it."""

    data: Dataset
    right_before: int
    right_after: int

    @property
    def rows(self) -> int:
        return self.data.count


@dataclass(frozen=True, eq=False, repr=False)
class Adaptation(ShownAsText):
    """Each key of `to_json()` is also an attribute, and `str()` gives the readable summary."""

    KEYS: ClassVar[tuple[str, ...]] = (
        *("accuracy", "frozen_accuracy", "repeat_accuracy", "test_accuracy_before"),
        *("test_accuracy", "rule", "delay", "rows", "labelled", "learned"),
        *("updates", "saturations", "clipped", "over_time", "notes"),
    )

    design: Design
    log: Samples
    answers: Raw
    """The class number of each row, from before the core learned from it."""
    frozen_answers: Raw
    repeated_answers: Raw
    """The last label that the core was given before each row."""
    learned: int
    updates: int
    saturations: int
    model: Model
    """The model after the last row."""
    test: HeldOut | None = None
    simulator: str | None = None
    failure: str | None = None
    """How the simulated core differed from the model. The figures are then the model's."""

    @property
    def match(self) -> bool | None:
        return None if self.simulator is None else self.failure is None

    @property
    def rule(self) -> str:
        return self.design.machine.rule.NAME

    @property
    def delay(self) -> int:
        return self.design.machine.delay

    @property
    def rows(self) -> int:
        return len(self.answers)

    @property
    def labelled(self) -> int:
        return len(self._scored)

    @property
    def clipped(self) -> int:
        return int(self.log.encoded.clipped.sum())

    @property
    def notes(self) -> list[str]:
        if not self.explained_by_repeating:
            return list(self.design.notes)
        warning = (
            f"the {self.accuracy:.1%} while learning does not show that the core tells the classes "
            "apart. The labels come in runs, so repeating the last one scores "
            f"{self.repeat_accuracy:.1%} without reading the features. "
            + ("Judge by the test rows." if self.test else "Score other rows with --test.")
        )
        return [*self.design.notes, warning]

    @property
    def accuracy(self) -> float:
        return self._hits(self.answers, self._scored) / self.labelled

    @property
    def frozen_accuracy(self) -> float:
        return self._hits(self.frozen_answers, self._scored) / self.labelled

    @property
    def repeat_accuracy(self) -> float:
        return self._hits(self.repeated_answers, self._scored) / self.labelled

    @property
    def explained_by_repeating(self) -> bool:
        """Whether repeating the last label is enough for all that learning seems to gain."""
        shares = np.bincount(self.log.labels[self._scored]) / self.labelled
        errors_if_shuffled = 1 - float(shares @ shares)
        in_runs = 1 - self.repeat_accuracy < (1 - IN_RUNS) * errors_if_shuffled
        return (in_runs or not errors_if_shuffled) and (
            self.frozen_accuracy + REAL_GAIN < self.accuracy <= self.repeat_accuracy + NO_BETTER
        )

    @property
    def test_accuracy_before(self) -> float | None:
        return self.test.right_before / self.test.rows if self.test else None

    @property
    def test_accuracy(self) -> float | None:
        return self.test.right_after / self.test.rows if self.test else None

    @property
    def over_time(self) -> list[dict[str, float]]:
        return self._stretches(MOST_STRETCHES)

    def to_json(self) -> dict[str, Any]:
        hardware = ("match", "simulator", "failure") if self.simulator else ()
        return {key: getattr(self, key) for key in (*self.KEYS, *hardware)}

    def summary(self) -> list[tuple[str, str]]:
        row = "frame" if self.log.data.framing else "row"
        sizes = f"{counted(self.rows, row)}, {self.labelled:,} with a label"
        learning = (
            f"from {counted(self.learned, row)}, with {counted(self.updates, 'update')} "
            f"and {counted(self.saturations, 'saturation')}"
        )
        on, off, repeating = (
            share(self._hits(answers, self._scored), self.labelled)
            for answers in (self.answers, self.frozen_answers, self.repeated_answers)
        )
        accuracy = f"{on} while learning\n{off} with learning off\n"
        accuracy += f"{repeating} by repeating the last label"
        if self.explained_by_repeating:
            accuracy += ", which can explain the first figure"
        rows = [
            ("data", f"{printable(self.log.data.name)}: {sizes}"),
            *formats_summary(self.design),
            ("learning", learning),
            ("accuracy", accuracy),
        ]
        if test := self.test:
            before, after = share(test.right_before, test.rows), share(test.right_after, test.rows)
            scores = f"{before} before the log\n{after} after it"
            rows.append(("test", f"{printable(test.data.name)}\n{scores}"))
        if self.simulator:
            verdict = "matches" if self.match else "DOES NOT MATCH"
            rows.append(("hardware", f"{verdict} the model, simulated by {self.simulator}"))
        return rows

    def __str__(self) -> str:
        stretches = self._stretches(PRINTED_STRETCHES)
        if len(stretches) == 1:
            return table(self.summary())
        rows = [["rows", "learning", "learning off"]]
        for first, last, on, off in map(dict.values, stretches):
            rows.append([f"{first:,} to {last:,}", f"{on:.1%}", f"{off:.1%}"])
        return table([*self.summary(), ("over time", columns(rows, first="right"))])

    def __repr__(self) -> str:
        return f"<Adaptation: accuracy {self.accuracy:.3f}, {self.frozen_accuracy:.3f} frozen>"

    @cached_property
    def _scored(self) -> Raw:
        return np.flatnonzero(self.log.labels != UNLABELLED)

    def _hits(self, answers: Raw, rows: Raw) -> int:
        return int(np.count_nonzero(answers[rows] == self.log.labels[rows]))

    def _stretches(self, most: int) -> list[dict[str, float]]:
        """The labelled rows in equal parts, each with its two accuracies. Rows count from 1."""
        count = max(1, min(most, self.labelled // STRETCH_ROWS))
        return [
            {
                "first_row": int(rows[0]) + 1,
                "last_row": int(rows[-1]) + 1,
                "accuracy": self._hits(self.answers, rows) / len(rows),
                "frozen_accuracy": self._hits(self.frozen_answers, rows) / len(rows),
            }
            for rows in np.array_split(self._scored, count)
        ]
