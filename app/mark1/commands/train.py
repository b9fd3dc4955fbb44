"""`mark1 train`: the golden model alone."""

from dataclasses import replace
from typing import Any

import click

from mark1.analysis.steps import Steps, check_steps
from mark1.commands import common
from mark1.common.outputs import PathLike, check_outputs
from mark1.common.validation import type_checked
from mark1.data.sources import Data
from mark1.design.prepare import ModelSource, prepare_model
from mark1.model.files import save_model
from mark1.output.result import Result, result_of


@type_checked
def train(
    data: Data,
    *,
    test: Data | None = None,
    model: ModelSource | None = None,
    out: PathLike | None = None,
    report: PathLike | None = None,
    steps: bool = False,
    **options: Any,
) -> Result:
    """Train the bit-exact model. The keywords are the command line's options."""
    check_outputs([out, report], sources=[data, test, model])
    job = prepare_model(data, test=test, model=model, **options)
    if steps:
        check_steps(job.machine)
    result = replace(result_of(job), step_log=Steps.of(job) if steps else None)
    if out is not None:
        save_model(result.model, out)
    if report is not None:
        from mark1.output.report import write_report

        write_report(report, result)
    return result


@common.command("train", "out test report steps label drop rule epochs frame tables model as_json")
@click.argument("data")
@click.option("--out", metavar="FILE", help="Write the trained model, as JSON.")
@common.steps_option
@common.training_options
def command(data: str, as_json: bool, **options: Any) -> None:
    """Train the bit-exact model alone, with no simulator."""
    common.show(train(data, **options), as_json)
