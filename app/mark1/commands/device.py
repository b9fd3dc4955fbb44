"""`mark1.Device`: a running core, real or virtual, from Python."""

import warnings
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mark1.commands.connection import Connection, on_serial_line
from mark1.common.outputs import PathLike, check_outputs
from mark1.common.progress import progress
from mark1.common.schema import given
from mark1.common.validation import type_checked
from mark1.data import Label, Layout
from mark1.data.labels import UNLABELLED
from mark1.data.scaling import InputLossWarning
from mark1.data.sources import Data, read_like
from mark1.design.design import Design
from mark1.design.job import Samples, samples_for
from mark1.design.log import presentation
from mark1.design.prepare import ModelSource, describe
from mark1.model.files import save_model
from mark1.model.model import Model
from mark1_driver.blocking import finish
from mark1_driver.errors import BusError
from mark1_driver.identity import as_built, counters, identify
from mark1_driver.running import AddressRange, MappedCore, RunningCore, SerialCore, mapped
from mark1_fpga.boards.board import BAUD
from mark1_golden import InputError, Machine, Mark1Error, Raw, model_of, state
from mark1_golden.fixed import Flags
from mark1_golden.machine import buses_with

T = TypeVar("T")

MAPPED_BUSES = buses_with("registers")


class Device:
    """A running core. Opening it changes nothing: only `load`, `learn` and `reset` do.

    `model` says how the data is scaled and what the classes are called, and with the options that
    the core was built with, what kind of core to expect. Give `port`, which is a serial port or
    "virtual", or else `mmio`: a device file with the core at `address`, or an object that has
    `read(offset)` and `write(offset, value)`.
    """

    @type_checked
    def __init__(
        self,
        model: ModelSource | Design,
        *,
        port: str | None = None,
        baud: int = BAUD,
        timeout: float | None = None,
        mmio: PathLike | AddressRange | None = None,
        address: int = 0,
        **options: Any,
    ) -> None:
        if (port is None) == (mmio is None):
            raise InputError("give either port, for a serial port, or mmio, for an address range")
        if address and (mmio is None or isinstance(mmio, AddressRange)):
            raise InputError("address goes only with the name of a device file as mmio")
        self._options = on_serial_line(options) if mmio is None else _mapped_options(options)
        design = (
            model if isinstance(model, Design) else describe(None, model=model, **self._options)
        )
        self._core_for: Callable[[Machine], RunningCore]
        with ExitStack() as stack:
            if port is not None:
                host = stack.enter_context(Connection(port, baud, timeout).opened(design.machine))
                self._core_for = partial(SerialCore, host=host)
            else:
                assert mmio is not None
                if not isinstance(mmio, AddressRange):
                    mmio = stack.enter_context(mapped(Path(mmio), address))
                self._core_for = partial(MappedCore, memory=mmio)
            self._is_open, blank = True, self._core_for(design.machine)
            identifying = identify(blank.read_word, design.machine)
            # A serial port that gives no answer has its own advice.
            self._identity = self._run(identifying) if port is None else finish(identifying)
            self._design = self._on_this_core(design)
            self._core = self._core_for(self._design.machine)
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A real core keeps running, and keeps what it has learned."""
        self._is_open = False
        self._resources.close()

    @property
    def counters(self) -> dict[str, int]:
        """The core's counts since its reset, by the registers' names."""
        return self._run(counters(self._core.read_word, self._core.machine))

    @type_checked
    def predict(self, data: Data | ArrayLike, **reading: Any) -> list[Label]:
        """The label that the core gives each row."""
        samples = self._samples(data, reading, self._layout, labelled=False)
        self._warn_about(samples)
        nothing = np.zeros(len(samples.inputs), np.int64)
        return self._labels(self._present(samples.inputs, nothing, nothing.astype(np.bool_)))

    @type_checked
    def learn(self, data: Data, **reading: Any) -> list[Label]:
        """Answers each row in order, and then learns from it if it has a label, as `adapt` does."""
        machine = self._core.machine
        if not machine.rule.LEARNS_FROM_STREAM:
            raise InputError(f"a {machine.rule} core does not learn a sample at a time")
        log = self._samples(data, reading, self._layout, labelled=True)
        if log.data.layout != self._layout:
            # A new label takes a spare class, and only the core knows which are still free.
            if (layout := self.read().layout) != self._layout:  # Firmware has taught one of them.
                log = self._samples(data, reading, layout, labelled=True)
            basis = replace(self._design.basis, layout=log.data.layout)
            self._design = replace(self._design, basis=basis)
        self._warn_about(log)
        sent = presentation(machine, log, np.flatnonzero(log.labels != UNLABELLED))
        return self._labels(self._present(sent.inputs, sent.labels, sent.learn)[sent.answering])

    @type_checked
    def load(self, model: ModelSource | None = None) -> None:
        """Replaces all that the core has learned with this model, or the last one given."""
        design = self._design
        if model is not None:
            design = self._on_this_core(describe(None, model=model, **self._options))
        machine = design.machine
        if not machine.learns:
            raise InputError("a frozen core cannot be loaded, since its weights are built in")
        words = state.words_of(machine, model_of(machine))
        with progress("loading", 2 * len(words), "words") as bar:
            self._run(self._core.load_state(words, bar.advance))
        self._design = design

    def read(self) -> Model:
        """All that the core has learned."""
        machine, basis = self._design.machine, self._design.basis
        if machine.learns:
            with progress("reading", len(state.addresses_of(machine)), "words") as bar:
                words = self._run(self._core.read_state(bar.advance))
            machine = state.machine_with(machine, words)
        return Model(machine, basis.scaling, self._layout, basis.seen)

    @type_checked
    def save(self, path: PathLike) -> None:
        """Writes `read()` as a model file."""
        check_outputs([path], sources=[])
        save_model(self.read(), path)

    def reset(self) -> None:
        """Returns the core to the state that it was built with, as a power cycle does."""
        self._run(self._core.write(reset=1))

    def _on_this_core(self, design: Design) -> Design:
        """The design with this core's lanes and widths. Any trainer will do, as it is not used."""
        machine, form = design.machine, design.machine.sensor_format
        wanted = replace(machine, memory=min(machine.memory, 1))
        span, auto = (form.lowest, form.highest), design.options.delay_samples() is None
        built = as_built(wanted, self._identity, *span, any_state=True, any_delay=auto)
        basis = replace(design.basis, input_format=built.scaled_format)
        return replace(design, machine=built, basis=basis)

    def _samples(
        self, data: Data | ArrayLike, reading: dict[str, Any], layout: Layout, labelled: bool
    ) -> Samples:
        rows = read_like(data, layout, given(reading), need_labels=labelled, gaps=labelled)
        if rows.labels is None:
            rows = replace(rows, labels=np.zeros(rows.count, np.int64))
        return samples_for(self._design.basis, rows)

    def _warn_about(self, samples: Samples) -> None:
        for note in samples.notes:
            warnings.warn(note, InputLossWarning, stacklevel=4)

    @property
    def _layout(self) -> Layout:
        assert self._design.basis.layout is not None
        return self._design.basis.layout

    def _present(self, inputs: Raw, labels: Raw, learn: Flags) -> Raw:
        answers = []
        with progress("classifying", len(inputs)) as bar:
            for row, label, learns in zip(inputs, labels.tolist(), learn.tolist(), strict=True):
                answers.append(self._run(self._core.present(row.tolist(), label, learns)))
                bar.advance(1)
        return np.array(answers, np.int64)

    def _labels(self, answers: Raw) -> list[Label]:
        return [self._layout.classes[number] for number in answers.tolist()]

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        if not self._is_open:
            work.close()
            raise InputError("this device has been closed")
        try:
            return finish(work)
        except BusError as error:
            raise Mark1Error(str(error)) from None


def _mapped_options(options: dict[str, Any]) -> dict[str, Any]:
    bus = options.get("bus") or MAPPED_BUSES[0]
    if bus not in MAPPED_BUSES:
        raise InputError(f"mmio needs a core with --bus {' or '.join(MAPPED_BUSES)}, not {bus}")
    return options | {"bus": bus}
