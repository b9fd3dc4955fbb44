"""What `tune` found, as JSON and as text."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mark1.analysis.cross_validation import Folds, Score
from mark1.common.notebook import ShownAsText
from mark1.common.wording import columns, counted, printable, quote, table, wrapped
from mark1.data import Dataset
from mark1.output.command_line import option_words, shell_line
from mark1.output.summary import shape_of
from mark1_fpga.flow.targets import DEFAULT_TARGET

if TYPE_CHECKING:
    from mark1.design.candidates import Candidate

CLOSE = 0.01
"""A smaller core is named too if it is no further than this behind the best."""
LUCK = 3
"""On a few folds, the best of several cores can gain this many standard errors by luck."""
MODEL_FILE = "model.json"
RARE = 0.5
"""A class is rare if it has less than this part of an even share of the samples."""
NEGLECTED = 0.2
"""A rare class this far below the overall accuracy gets a note."""
CLOCK_MHZ = 10
"""Speeds are given at a round clock, since only routing finds a core's own."""
HEADINGS = ("core", "accuracy", "balanced", "LUTs", "DSPs", "RAMs", "clocks", "update", "answers/s")


@dataclass(frozen=True)
class Trial(Score):
    name: str
    options: list[str]
    """The words that follow DATA in any command, to train or size this core."""
    commands: list[str]
    """The shell commands that train this core and write its Verilog."""
    params: dict[str, Any]
    """The same core, as the parameters of `FixedPointPerceptron`."""
    estimate: dict[str, int]
    """Its luts, dsps and brams."""
    clocks: int
    """The clocks for each sample, in a steady stream."""
    update_clocks: int
    """The clocks that an update adds."""
    answers_per_second: int
    """At `CLOCK_MHZ`, with no update and no wait for a bus."""
    follows_drift: bool
    """Whether its answers keep up with data that changes, which folds cannot show."""

    @classmethod
    def of(cls, core: "Candidate", score: Score, source: str, reading: dict[str, Any]) -> Self:
        """`source` is DATA, as a command takes it."""
        from mark1_hdl import pipeline_of
        from mark1_hdl.buses.timing import sample_period

        machine, cost, params = core.machine, core.cost, core.training | core.building
        train = ["train", source, *option_words(core.training | reading), "--out", MODEL_FILE]
        generate = ["generate", "--model", MODEL_FILE, *option_words(core.building)]
        generate += ["--out", "core"]
        clocks = sample_period(machine)
        return cls(
            **asdict(score),
            name=" ".join(option_words(core.choices)),
            options=option_words(params | reading),
            commands=[shell_line(["mark1", *words]) for words in (train, generate)],
            params=params,
            estimate={"luts": cost.luts, "dsps": cost.dsps, "brams": cost.brams},
            clocks=clocks,
            update_clocks=pipeline_of(machine).update_cost,
            answers_per_second=CLOCK_MHZ * 1_000_000 // clocks,
            follows_drift=machine.rule.slow_to_adapt() is None,
        )


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(ShownAsText):
    data: Dataset
    folds: Folds
    trials: list[Trial]
    logistic_regression: Score
    left_out: dict[str, str]
    """The reason for each core that was not tried."""
    balance: bool
    target: str | None

    @property
    def best(self) -> Trial:
        return self._best_of(self.trials)

    @property
    def smallest(self) -> Trial:
        """Of those close to the best, the one with the fewest LUTs."""
        least = self._merit(self.best) - CLOSE
        close = (trial for trial in self.trials if self._merit(trial) >= least)
        return min(close, key=lambda trial: trial.estimate["luts"])

    cheapest = smallest

    @property
    def command(self) -> str:
        return " && ".join(self.best.commands)

    @property
    def standard_error(self) -> float:
        """The error of the accuracy by which the best was chosen."""
        return self.best.standard_error

    @property
    def chance(self) -> float:
        """What always answering the commonest class scores."""
        sizes = self.folds.class_sizes
        return 1 / len(sizes) if self.balance else float(sizes.max() / sizes.sum())

    @property
    def beats_chance(self) -> bool:
        return self._merit(self.best) - LUCK * self.standard_error > self.chance

    @property
    def notes(self) -> list[str]:
        notes = [f"{self.data.name}: {note}" for note in self.data.notes] + self.folds.notes
        sizes, rates = self.folds.class_sizes, self.best.class_accuracies
        rare = np.flatnonzero(sizes < RARE * sizes.mean()).tolist()
        worst = min(rare, key=rates.__getitem__, default=None)
        if worst is not None and rates[worst] < self.best.accuracy - NEGLECTED:
            note = (
                f"class {quote(self.data.classes[worst])} has "
                f"{counted(sizes[worst], 'sample')}, and the best core gets {rates[worst]:.0%} "
                "of that class right"
            )
            if not self.balance:
                note += "; with --balance, rare classes count for as much as common ones"
            notes.append(note)
        return notes

    def to_json(self) -> dict[str, Any]:
        plain = "standard_error", "beats_chance", "left_out", "target", "command", "notes"
        return {
            "best": _json(self.best),
            "smallest": _json(self.smallest),
            "cheapest": _json(self.smallest),
            "trials": [_json(trial) for trial in self.trials],
            "logistic_regression": _json(self.logistic_regression),
            "classes": list(self.data.classes),
            "rows": self.folds.rows,
            "clock_mhz": CLOCK_MHZ,
            **{key: getattr(self, key) for key in plain},
        }

    def __str__(self) -> str:
        data = (
            f"{printable(self.data.name)}: {shape_of(self.data)}, {len(self.data.classes)} classes"
        )
        part = self.target or DEFAULT_TARGET
        method = [
            ("data", data),
            ("held out", str(self.folds)),
            ("cost", f"estimates for the trained core on the {part}; mark1 synth measures it"),
            ("clocks", "for each sample, and those that an update adds"),
            ("answers", f"each second at {CLOCK_MHZ} MHz, with no update and no wait for a bus"),
        ]
        verdict = [("left out", wrapped(f"{name}: {why}")) for name, why in self.left_out.items()]
        measure = "balanced accuracy" if self.balance else "accuracy"
        best, small = self.best, self.smallest
        error = f"give or take {100 * self.standard_error:.1f} points"
        verdict.append(("best", f"{best.name}: {self._merit(best):.1%} {measure}, {error}"))
        if not self.beats_chance:
            doubt = f"always answering one class scores {self.chance:.1%}, and luck could add the"
            verdict.append(("chance", wrapped(f"{doubt} rest: no core is shown to learn anything")))
        area = f"within a point of the best, in about {small.estimate['luts']:,} LUTs"
        verdict.append(("smallest", wrapped(f"{small.name}: {self._merit(small):.1%}, {area}")))
        verdict += self._for_drift()
        return "\n\n".join([table(method), self._grid(), table(verdict), *self._commands()])

    def __repr__(self) -> str:
        return f"<Tuning: {self.best.name}, accuracy {self.best.accuracy:.3f}>"

    def _best_of(self, trials: list[Trial]) -> Trial:
        """The most accurate. Of equals it is a parallel core, and the one with the fewest LUTs."""

        def rank(trial: Trial) -> tuple[float, bool, int]:
            return self._merit(trial), "serial" not in trial.params, -trial.estimate["luts"]

        return max(trials, key=rank)

    def _commands(self) -> list[str]:
        if self.smallest is self.best:
            return ["\n".join(self.best.commands)]
        named = {"To build the smallest:": self.smallest, "To build the best:": self.best}
        return ["\n".join([heading, *trial.commands]) for heading, trial in named.items()]

    def _for_drift(self) -> list[tuple[str, str]]:
        """A row of the verdict, if that names a core that would not follow drift."""
        slow = [trial for trial in (self.best, self.smallest) if not trial.follows_drift]
        if not slow:
            return []
        text = f"{slow[0].name} hardly follows data that drifts, which these folds cannot show."
        if quick := [trial for trial in self.trials if trial.follows_drift]:
            choice = self._best_of(quick)
            text += f" For such data choose {choice.name}, with {self._merit(choice):.1%} here,"
            text += " and try it on a later log with mark1 adapt."
        return [("drift", wrapped(text))]

    def _merit(self, score: Score) -> float:
        return score.balanced_accuracy if self.balance else score.accuracy

    def _grid(self) -> str:
        rows = [list(HEADINGS)]
        for trial in self.trials:
            counts = *trial.estimate.values(), trial.clocks, trial.update_clocks
            counts += (trial.answers_per_second,)
            rows.append([trial.name, *_percentages(trial), *(f"{count:,}" for count in counts)])
        rows.append(["logistic regression, in software", *_percentages(self.logistic_regression)])
        return columns(rows)


def _percentages(score: Score) -> list[str]:
    return [f"{score.accuracy:.1%}", f"{score.balanced_accuracy:.1%}"]


def _json(score: Score) -> dict[str, Any]:
    fields = {name: value for name, value in asdict(score).items() if name != "params"}
    return fields | {"balanced_accuracy": score.balanced_accuracy}
