"""`mark1 board`: train a board and compare it with the model, or load it, save it or look at it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Literal

import click

from mark1.commands import common
from mark1.commands.connection import TIMEOUT, VIRTUAL, Connection, on_serial_line, simulated, where
from mark1.common.outputs import PathLike, check_outputs
from mark1.common.progress import progress
from mark1.common.schema import flag_of, given
from mark1.common.validation import type_checked
from mark1.common.wording import counted, itemised, printable, table
from mark1.data.frames import Frames
from mark1.data.sources import Data
from mark1.design.design import Design
from mark1.design.job import Job
from mark1.design.prepare import ModelSource, describe, prepare
from mark1.output.result import Disagreement, Result, measurements
from mark1_driver.blocking import finish
from mark1_fpga.boards.board import BAUD, BUS
from mark1_golden import Format, InputError, Machine
from mark1_golden.fingerprint import fingerprint

ANY_CORE = Machine(inputs=1, input_format=Format(8), weight_format=Format(16), bus=BUS)
"""Stands in where only the registers' offsets matter, which are the same in every core."""


@dataclass(frozen=True, eq=False, repr=False)
class BoardMatch(Result):
    """The board agreed with the model. Figures are the board's, except for `not_checked`."""

    KEYS: ClassVar[tuple[str, ...]] = ("match", "port", "retries", "not_checked", *Result.KEYS)

    port: str
    retries: int
    """How many requests had to be sent again."""
    not_checked: list[str]
    place: str
    """Where the board was, in words."""
    match: Literal[True] = True

    def summary(self) -> list[tuple[str, str]]:
        work = f"{counted(self.samples, 'sample')}, {counted(self.retries, 'request')} sent again"
        verdict = f"matches the model: {work}, {self.place}"
        return [*super().summary(), ("board", verdict + itemised("not checked", self.not_checked))]


@dataclass(frozen=True, eq=False, repr=False)
class BoardMismatch(Disagreement):
    KEYS: ClassVar[tuple[str, ...]] = BoardMatch.KEYS

    port: str
    place: str

    def summary(self) -> list[tuple[str, str]]:
        return [*super().summary(), ("board", f"DOES NOT MATCH the model, {self.place}")]


@dataclass(frozen=True)
class BoardStatus:
    """What a board says of itself, after any load or save."""

    port: str
    inputs: int
    classes: int
    counters: dict[str, int]
    loaded: bool = False
    out: str | None = None
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        shape = f"{counted(self.inputs, 'input')} and {self.classes:,} classes"
        counts = ", ".join(f"{name} {count:,}" for name, count in self.counters.items())
        rows = [("board", f"a core with {shape}, {where(self.port)}"), ("since reset", counts)]
        if self.loaded:
            rows.append(("loaded", "all of the model, and it reads back the same"))
        if self.out:
            rows.append(("saved", f"all that it has learned, as {printable(self.out)}"))
        return table(rows)


@type_checked
def board(
    data: Data | None = None,
    *,
    port: str,
    baud: int = BAUD,
    timeout: float | None = None,
    test: Data | None = None,
    model: ModelSource | None = None,
    out: PathLike | None = None,
    **options: Any,
) -> BoardMatch | BoardMismatch | BoardStatus:
    """With `data`: reset a board, train it, and compare it with the model. With only `model`: load
    it. With `out`: save what it has learned, and change nothing. With none of these: look at it.

    The keywords are the command line's options.
    """
    connection = Connection(port, baud, timeout)
    if data is not None and out is None:
        job = prepare(data, test=test, model=model, **on_serial_line(options))
        return _train(job, connection, from_model=model is not None)
    if test is not None:
        raise InputError("--test is for training a board, which takes DATA and no --out")
    if data is not None or model is not None:
        check_outputs([out], sources=[data, model])
        return _load_or_save(
            describe(data, model=model, **on_serial_line(options)), connection, out
        )
    if extra := [*(["out"] if out is not None else []), *given(options)]:
        raise InputError(f"{flag_of(extra[0])} needs DATA or --model, to say what the core is for")
    if port == VIRTUAL:
        raise InputError("a virtual board needs DATA or --model, to be built from")
    return _look(connection)


@type_checked
@contextmanager
def virtual_board(
    data: Data | None = None, *, model: ModelSource | None = None, **options: Any
) -> Iterator[str]:
    """Simulate the board that `build` would make, and yield the name of its serial port."""
    with simulated(describe(data, model=model, **on_serial_line(options)).machine) as port:
        yield port


def _train(job: Job, connection: Connection, from_model: bool) -> BoardMatch | BoardMismatch:
    from mark1_driver.identity import as_built, identify
    from mark1_sim.bench.job import job_of
    from mark1_sim.boards.on_board import check_board
    from mark1_sim.simulators.choice import choose

    training, test = job.training, None if job.test is None else job.test.inputs
    values = [training.inputs, *([] if test is None else [test])]
    values = [v.signal if isinstance(v, Frames) else v for v in values]
    span = min(int(v.min()) for v in values), max(int(v.max()) for v in values)
    epochs, seed = job.options.epoch_limit, job.options.seed
    work_for = partial(
        job_of,
        inputs=training.inputs,
        labels=training.labels,
        epochs=epochs,
        test_inputs=test,
        seed=seed,
    )
    port = connection.port
    simulator = choose(work_for(job.machine), lambda _: None) if port == VIRTUAL else "icarus"
    with connection.opened(job.machine, simulator) as host:
        found = finish(identify(host.read, job.machine))
        auto = job.options.delay_samples() is None
        machine = as_built(job.machine, found, *span, any_state=from_model, any_delay=auto)
        load = found["fingerprint"] != fingerprint(machine)
        work = work_for(machine)
        with progress("training the board", work.samples) as bar:
            reach = partial(bar.reach, total=work.samples)
            verdict = finish(check_board(work, host, reach, load=load))
        if not verdict.match and port == VIRTUAL:
            finish(identify(host.read, machine))  # A simulator that has died is no mismatch.
    job, place = replace(job, machine=machine), where(port, simulator)
    if not verdict.match:
        return BoardMismatch(job, str(verdict.failure), port, place)
    return BoardMatch(
        job, *measurements(job, verdict), port, host.retries, list(verdict.not_checked), place
    )


def _load_or_save(design: Design, connection: Connection, out: PathLike | None) -> BoardStatus:
    from mark1.commands.device import Device

    with Device(design, **asdict(connection)) as device:
        if out is None:
            device.load()
        else:
            device.save(out)
        counters = device.counters
    status = BoardStatus(connection.port, design.machine.sensors, design.machine.classes, counters)
    if out is None:
        return replace(status, loaded=True)
    if not counters["sample_count"]:
        status.notes.append("the board has had no sample since its reset, and --out trains nothing")
    return replace(status, out=str(out))


def _look(connection: Connection) -> BoardStatus:
    from mark1_driver.identity import counters, identify

    with connection.opened(ANY_CORE) as host:
        found, counts = finish(identify(host.read, ANY_CORE)), finish(counters(host.read, ANY_CORE))
    return BoardStatus(connection.port, found["inputs"], found["classes"], counts)


@common.command("board", "port model out test serial raw_inputs label drop frame as_json")
@click.argument("data", required=False)
@click.option(
    "--port",
    metavar="PORT",
    required=True,
    help=f"The board's serial port, such as /dev/ttyUSB1, or {VIRTUAL} for a simulated board.",
)
@click.option("--baud", type=int, default=BAUD, metavar="N", help=f"Default: {BAUD}, as built.")
@click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    help=f"Silence after which a request is sent again. Default: {TIMEOUT}.",
)
@common.test_option
@click.option("--model", metavar="FILE", help="Load this model, unless --out is given.")
@click.option("--out", metavar="FILE", help="Only save what the board has learned, as a model.")
@common.json_option
@common.classes_option
@common.machine_options
@common.reading_options
def command(data: str | None, as_json: bool, **options: Any) -> None:
    """Train, load, save or look at a board, over its serial port.

    With DATA, it is reset, trained and compared with the model. With only --model, it is loaded.
    With --out it is not changed: DATA or --model then only say what its core is for.
    With none of these, its counters are shown.
    """
    result = board(data, **options)
    if isinstance(result, BoardStatus):
        common.show(result, as_json)
    else:
        common.show_verdict(result, as_json)
