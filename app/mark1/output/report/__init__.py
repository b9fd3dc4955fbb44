"""One self-contained HTML page about a run: no scripts, and nothing to fetch."""

import secrets
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from mark1.analysis.metrics import Metrics
from mark1.common.outputs import PathLike, write_atomically
from mark1.common.wording import printable
from mark1.output.adaptation import Adaptation
from mark1.output.report import figures, retina, tables
from mark1.output.report.animation import animation
from mark1.output.report.signals import frame_of_each_class
from mark1.output.report.waveform import traces_of, waveform
from mark1.output.steps import step_table
from mark1_sim.bench.job import Waves

MOST_CLASSES = 32
"""A confusion matrix with more classes is too large to read."""


def write_report(
    path: PathLike,
    result: Metrics,
    *,
    match: bool | None = None,
    failure: str | None = None,
    own_waves: Waves | None = None,
) -> None:
    """`match` is None if no hardware was simulated. After a failure, `result` is the model's.

    `own_waves` are the ports of the user's module, to draw in place of a generated core's.
    """
    drawn = waveform(result.job) if own_waves is None else traces_of(result.job, own_waves)
    values = {"match": match, "failure": failure, "waveform": drawn, "own": own_waves is not None}
    write_atomically(path, _render("report.html", frame="page.html", **_pictures(result), **values))


def notebook_cell(result: Metrics) -> str:
    """The report as part of another page, and without the waveform, which takes a simulation."""
    values = _pictures(result) | {"ids": secrets.token_hex(4)}
    return _render("report.html", frame="cell.html", waveform=None, **values)


def _pictures(result: Metrics) -> dict[str, object]:
    return {
        "result": result,
        "name": result.job.training.data.name,
        "gallery": frame_of_each_class(result),
        "charts": figures.charts(result) + tables.charts(result),
        "strips": retina.strips(result) + tables.strips(result),
        "animation": animation(result),
        "ids": "update",
        "steps": None if result.step_log is None else step_table(result.step_log, result.samples),
        "most_classes": MOST_CLASSES,
    }


def write_adaptation_report(path: PathLike, result: Adaptation) -> None:
    page = _render(
        "adaptation.html",
        result=result,
        name=result.log.data.name,
        match=result.match,
        failure=result.failure,
        chart=figures.accuracy_over_time(result),
    )
    write_atomically(path, page)


def _render(template: str, **values: object) -> str:
    return _pages().get_template(template).render(**values)


@cache
def _pages() -> Environment:
    pages = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["printable"] = printable
    return pages
