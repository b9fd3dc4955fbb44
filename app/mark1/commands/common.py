"""The options and the printing that commands share."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import click

from mark1.common.notebook import ShownAsText
from mark1.common.schema import Option, help_of, options_of
from mark1.common.wording import printable, table
from mark1.data import ReadOptions
from mark1.design.design import Design
from mark1.design.formats import formats_json, formats_summary
from mark1.design.options import FRAMING, RULE_OPTIONS, MachineOptions
from mark1.design.prepare import Shape
from mark1.output.adaptation import Adaptation
from mark1.output.result import Disagreement, Result

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_TYPES = {int: (click.INT, "N"), float: (click.FLOAT, "X"), str: (click.STRING, "TEXT")}
_FLAG_WIDTH = 18
"""In the help, an option that is longer than this has its text on the next line."""


_HEADINGS = {
    "Learning": "rule balance classes rate epochs fire margin init frozen shuffle reshuffle seed",
    "Number formats": "scale input_bits input_frac weight_bits weight_frac",
    "Circuit": "lanes pipeline serial delay target bus stream_bits minimal on_chip memory "
    "raw_inputs raw_bits",
    "Signals": " ".join(FRAMING),
    "Reading the data": " ".join(options_of(ReadOptions)),
    "A core without data": "inputs unsigned",
    "Settings of particular rules": " ".join(RULE_OPTIONS),
    "Tables and association units": "tables table_bits a_units retina window connections "
    "a_threshold preset",
}
"""The sections of `--help`, for the options that several commands share."""


class Command(click.Command):
    """Its help lists the `everyday` options, then its own others, then the shared ones by topic."""

    def __init__(self, *args: Any, everyday: str, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self.everyday = everyday

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        records = {option.name: option.get_help_record(ctx) for option in options}
        _, help_record = records.popitem()  # click adds this option last
        first = [*map(records.pop, self.everyday.split()), help_record]
        shared = {
            heading: [records.pop(name, None) for name in names.split()]
            for heading, names in _HEADINGS.items()
        }
        sections = {"Everyday options": first, "More options": list(records.values())} | shared
        for heading, section in sections.items():
            if rows := [record for record in section if record]:
                with formatter.section(heading):
                    formatter.write_dl(rows, col_max=_FLAG_WIDTH)


def command(name: str, everyday: str) -> Callable[[Callable[..., Any]], click.Command]:
    """Makes a function a command. `everyday` names the options that its help lists first."""
    return click.command(name, cls=Command, everyday=everyday)


class Shown(Protocol):
    @property
    def notes(self) -> Sequence[str]: ...

    def to_json(self) -> dict[str, Any]: ...


@dataclass(frozen=True, eq=False)
class DesignResult(ShownAsText):
    """The result of a command that makes or examines a core, and does not train it."""

    KEYS: ClassVar[tuple[str, ...]] = ()
    """The attributes that go into the JSON as they are."""

    design: Design

    @property
    def notes(self) -> list[str]:
        return list(self.design.notes)

    def to_json(self) -> dict[str, Any]:
        plain = {key: getattr(self, key) for key in (*self.KEYS, "notes")}
        return plain | formats_json(self.design.machine)

    def summary(self) -> list[tuple[str, str]]:
        """The rows that are printed below the formats."""
        return []

    def __str__(self) -> str:
        return table([*formats_summary(self.design), *self.summary()])


def show(result: Shown, as_json: bool) -> None:
    for note in result.notes:
        click.echo(f"note: {printable(note)}", err=True)
    click.echo(json.dumps(result.to_json()) if as_json else str(result))


def show_verdict(result: Result | Disagreement | Adaptation, as_json: bool) -> None:
    show(result, as_json)
    if not isinstance(result, Result) and result.failure is not None:
        click.echo(result.failure, err=True)
        raise click.exceptions.Exit(1)


def options_from(cls: type, *, without: Sequence[str] = ()) -> Decorator:
    """An option for each field. One that is not given is None, and the field's default applies."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options_of(cls).values()):
            if option.name not in without:
                command = _click_option(option, help_of(cls)[option.name])(command)
        return command

    return decorate


def _click_option(option: Option, text: str) -> Decorator:
    if option.kind is bool:
        opposite = f"/{option.negated}" if option.default is None else ""
        return click.option(option.flag + opposite, is_flag=True, default=None, help=text)
    if option.default is not None:
        text += f" Default: {option.default}."
    kind, metavar = (click.Choice(option.choices), None) if option.choices else _TYPES[option.kind]
    return click.option(option.flag, type=kind, metavar=metavar, help=text)


machine_options = options_from(MachineOptions)
reading_options = options_from(ReadOptions)
shape_options = options_from(Shape)
classes_option = options_from(Shape, without=("inputs", "unsigned"))
test_option = click.option("--test", metavar="FILE", help="Also score these held-out samples.")
group_option = click.option(
    "--group",
    metavar="COLUMN",
    help="Rows with one value here, such as a person, are held out together. It is not an input.",
)
model_option = click.option(
    "--model", metavar="FILE", help="Start from this model's weights, formats and scaling."
)
report_option = click.option("--report", metavar="FILE", help="Write a report, as one HTML page.")
steps_option = click.option(
    "--steps", is_flag=True, help="Show each sample's inputs, sum and answer, and the new weights."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def training_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """For a command that trains on DATA and returns a `Result`."""
    files = report_option, test_option, model_option
    for decorate in (*files, json_option, classes_option, machine_options, reading_options):
        command = decorate(command)
    return command


def design_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """For a command that needs a machine, and no samples."""
    for decorate in (reading_options, machine_options, json_option, shape_options, model_option):
        command = decorate(command)
    return command
