"""`mark1 adapt`: what a trained core will do in the field, as it goes on learning."""

from dataclasses import replace
from typing import Any

import click

import mark1_sim
from mark1.commands import common
from mark1.common.outputs import PathLike, check_outputs
from mark1.common.progress import progress
from mark1.common.schema import flag_of, given
from mark1.common.validation import type_checked
from mark1.data import SETTLED_BY_A_LAYOUT, Dataset, ReadOptions
from mark1.data.sources import Data, read_test, take_reading
from mark1.design.continuing import SETTLED_BY_A_MODEL
from mark1.design.design import Design
from mark1.design.job import Samples, samples_for
from mark1.design.log import Presentation, presentation, read_log, repeated_labels, rows_to_learn
from mark1.design.options import MachineOptions
from mark1.design.prepare import ModelSource, as_model, describe, ignored_circuit
from mark1.model.files import save_model
from mark1.model.learning import classify, follow
from mark1.model.model import Model
from mark1.model.seen import Seen
from mark1.output.adaptation import Adaptation, HeldOut
from mark1_golden import InputError, Raw
from mark1_golden.state import starting_from

FOR_TRAINING = ("epochs", "shuffle", "reshuffle", "frozen", "on_chip", "memory")
BY_LENGTH = "auto"
"""The value of a bare --sim: the length of the log chooses the simulator."""


@type_checked
def adapt(
    model: ModelSource,
    data: Data,
    *,
    test: Data | None = None,
    label_every: int = 1,
    sim: str | bool | None = None,
    out: PathLike | None = None,
    report: PathLike | None = None,
    **options: Any,
) -> Adaptation:
    """Go through a log in order: answer each row, then learn from it if it has a label.

    The keywords are the command line's options.
    """
    options, simulator = given(options), BY_LENGTH if sim is True else sim
    if label_every < 1:
        raise InputError(f"--label-every must be at least 1, not {label_every}")
    for name in FOR_TRAINING:
        if name in options:
            raise InputError(
                f"{flag_of(name)} is not for adapt, which takes each row once, in order"
            )
    check_outputs([out, report], sources=[data, model, test])
    reading = take_reading(options)
    design = describe(None, model=as_model(model), **options)
    log = read_log(data, design, reading)
    if not simulator:
        design = design.noting(*ignored_circuit(design, options, "only --sim runs the circuit"))
    learned = rows_to_learn(log, label_every, design.options.seed)
    sent = presentation(design.machine, log, learned)
    result = _modelled(design, log, learned, sent)
    if test is not None:
        result = _tested(result, read_test(test, log.data.layout, reading))
    if simulator:
        result = _simulated(result, sent, simulator)
    if out is not None and result.failure is None:
        save_model(result.model, out)
    if report is not None:
        from mark1.output.report import write_adaptation_report

        write_adaptation_report(report, result)
    return result


def _modelled(design: Design, log: Samples, learned: Raw, sent: Presentation) -> Adaptation:
    machine, basis = design.machine, design.basis
    design = design.noting(*log.notes)
    if warning := machine.rule.slow_to_adapt():
        design = design.noting(warning)
    answers, state = follow(machine, sent.inputs, sent.labels, sent.learn)
    adapted = starting_from(machine, state.weights, state.kept, state.registers)
    seen = Seen.of(log.data) | basis.seen
    return Adaptation(
        design,
        log,
        answers=answers[sent.answering],
        frozen_answers=classify(machine, log.inputs),
        repeated_answers=repeated_labels(log, learned),
        learned=len(learned) if machine.rule.LEARNS_FROM_STREAM else 0,
        updates=state.updates,
        saturations=state.saturations,
        model=Model(adapted, basis.scaling, log.data.layout, seen),
    )


def _tested(result: Adaptation, data: Dataset) -> Adaptation:
    """Adds the scores on the test rows, from before the log and after it."""
    design, test = result.design, samples_for(result.design.basis, data)
    before = classify(design.machine, test.inputs)
    after = classify(result.model.machine, test.scaled)
    hits = (int((answers == test.labels).sum()) for answers in (before, after))
    return replace(result, design=design.noting(*test.notes), test=HeldOut(data, *hits))


def _simulated(modelled: Adaptation, sent: Presentation, simulator: str) -> Adaptation:
    """Runs the log on the simulated core. If that matches, its answers replace the model's."""
    with progress("simulating", modelled.rows + len(sent.learn)) as bar:
        verdict = mark1_sim.follow(
            modelled.design.machine,
            sent.inputs,
            sent.labels,
            sent.learn,
            test_inputs=modelled.log.inputs,
            simulator=None if simulator == BY_LENGTH else simulator,
            seed=modelled.design.options.seed,
            progress=bar.reach,
            say=bar.announce,
        )
    result = replace(modelled, simulator=verdict.simulator, failure=verdict.failure)
    if not verdict.match:
        return result
    assert verdict.train_classes is not None
    assert verdict.test_classes is not None
    answers = verdict.train_classes[sent.answering]
    return replace(result, answers=answers, frozen_answers=verdict.test_classes)


@common.command("adapt", "test out report label_every classes label as_json")
@click.argument("model")
@click.argument("data")
@click.option("--test", metavar="FILE", help="Score these rows before and after the log.")
@click.option(
    "--label-every",
    type=int,
    default=1,
    metavar="K",
    help="Learn from only one labelled row in K, drawn at random. The others still score.",
)
@click.option(
    "--sim",
    type=click.Choice([BY_LENGTH, *mark1_sim.SIMULATORS]),
    is_flag=False,
    flag_value=BY_LENGTH,
    help="Run the Verilog, and compare it with the model. --sim alone chooses as verify does.",
)
@click.option("--out", metavar="FILE", help="Write the model as it is after the last row.")
@common.report_option
@common.json_option
@common.classes_option
@common.options_from(MachineOptions, without=(*SETTLED_BY_A_MODEL, *FOR_TRAINING))
@common.options_from(ReadOptions, without=SETTLED_BY_A_LAYOUT)
def command(model: str, data: str, as_json: bool, **options: Any) -> None:
    """Show a model's accuracy over a log, as it goes on learning.

    Each row is answered, and then learned from if it has a label. An empty label means an
    unlabelled row. The rule and its settings are the model's, unless they are given.
    """
    common.show_verdict(adapt(model, data, **options), as_json)
