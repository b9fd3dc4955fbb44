"""`mark1 tune`: which core to build, by cross-validation."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from mark1.analysis.cross_validation import Folds, baseline_answers, core_answers
from mark1.commands import common
from mark1.common.schema import checked, flag_of, from_keywords, options_of
from mark1.common.validation import type_checked
from mark1.data.sources import Data, read, take_reading, without_column
from mark1.design.job import framed
from mark1.design.options import FRAMING, MachineOptions
from mark1.output.command_line import data_word, option_words
from mark1.output.tuning import Trial, Tuning
from mark1_golden import InputError

if TYPE_CHECKING:
    from mark1.design.candidates import Candidate

SHARED = (
    *("balance", "scale", "input_bits", "seed"),
    *FRAMING,
    *("target", "bus", "stream_bits", "raw_inputs", "raw_bits"),
)
"""The machine's options that may be given, and then hold for every core that is tried."""
NOT_SHARED = [name for name in options_of(MachineOptions) if name not in SHARED]


@type_checked
def tune(data: Data, *, group: str | int | None = None, **options: Any) -> Tuning:
    """Cross-validate the cores that fit. The keywords are the command line's options."""
    options = checked(MachineOptions, options)
    reading = without_column(take_reading(options), group)
    if refused := [name for name in NOT_SHARED if name in options]:
        raise InputError(f"tune takes no {flag_of(refused[0])}: it chooses the core itself")
    shared = from_keywords(MachineOptions, options | {"rule": "hinge"})
    whole = framed(read(data, reading, group), shared)
    folds = Folds.of(whole, shared.seed)
    balance = bool(options.get("balance"))
    by_model, left_out = _candidates(folds, balance, options)
    learners = [partial(core_answers, cores[0].training) for cores in by_model]
    logistic_regression = partial(baseline_answers, balance)
    baseline, *scores = folds.scores([logistic_regression, *learners], balance=balance)
    trials = [
        Trial.of(core, score, data_word(data), reading)
        for cores, score in zip(by_model, scores, strict=True)
        for core in cores
    ]
    return Tuning(whole, folds, trials, baseline, left_out, balance, shared.target)


def _candidates(
    folds: Folds, balance: bool, options: dict[str, Any]
) -> tuple[list[list["Candidate"]], dict[str, str]]:
    """The cores that can be built, grouped by their model, and why each of the others cannot."""
    from mark1.design.candidates import candidates, choices_to_try

    by_model, left_out = [], {}
    for choices in choices_to_try(balance, frames=bool(folds.sample.framing)):
        name = " ".join(option_words(choices))
        try:
            cores = candidates(folds.sample, int(folds.class_sizes.sum()), choices, options)
        except InputError as error:
            left_out[name] = str(error)
            continue
        if fitting := [core for core in cores if not core.shortage]:
            by_model.append(fitting)
        if too_large := [core for core in cores if core.shortage]:
            subject = "its serial core" if too_large[-1].machine.serial else "it"
            left_out[name] = f"{subject} would need about {too_large[-1].shortage}"
    if not by_model and len(set(left_out.values())) == 1:
        raise InputError(left_out.popitem()[1])
    if not by_model:
        reasons = "".join(f"\n{name}: {reason}" for name, reason in left_out.items())
        raise InputError(f"none of the cores can be built for this data and part.{reasons}")
    return by_model, left_out


@common.command("tune", "target bus group label drop frame balance as_json")
@click.argument("data")
@common.group_option
@common.json_option
@common.options_from(MachineOptions, without=NOT_SHARED)
@common.reading_options
def command(data: str, as_json: bool, **options: Any) -> None:
    """Find which core to build, by cross-validation.

    Each core, parallel or serial, is costed as it will be built: trained, and with any --bus and
    --raw-inputs. With --target, only cores that fit that part are tried. With --balance, they are
    ranked by their mean accuracy over the classes.
    """
    common.show(tune(data, **options), as_json)
