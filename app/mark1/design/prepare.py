"""What every command does first: from DATA, a model or a shape, to a sized machine."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mark1.common.outputs import PathLike
from mark1.common.schema import (
    Checked,
    between,
    checked,
    flag_of,
    from_keywords,
    ignored_fields,
    ignored_keywords,
    options_of,
)
from mark1.common.wording import counted, listing
from mark1.data import BUILT_IN
from mark1.data.scaling import Scaling
from mark1.data.sources import Data, read, read_like, read_test, take_reading
from mark1.design.continuing import continuing
from mark1.design.design import Basis, Design, conditioned, design_for
from mark1.design.job import Job, framed, job_for
from mark1.design.layers import layers_for
from mark1.design.options import CIRCUIT, PRESETS, RULE_OPTIONS, RULE_SETTINGS, MachineOptions
from mark1.design.sizing import Start
from mark1.design.sizing.inputs import STANDARD_BITS
from mark1.design.spare_classes import (
    NEEDS_HINGE,
    data_with_room,
    model_with_room,
    model_without_room,
    options_for_room,
)
from mark1.model.files import load_model
from mark1.model.model import Model
from mark1_golden import Format, Hinge, InputError
from mark1_golden.limits import MAX_CLASSES, MAX_INPUTS

ModelSource = Model | PathLike

WHOLE_NUMBERS = "raw inputs are whole numbers in the model's units: the core cannot take a fraction"
LEARNING = ("rule", "epochs", "delay", "reshuffle", *RULE_SETTINGS)


@dataclass(frozen=True, kw_only=True)
class Shape(Checked):
    """Describes a machine without data."""

    inputs: int | None = between(1, MAX_INPUTS)
    """The number of inputs, in place of DATA. They have 8 bits, or --input-bits."""
    classes: int | None = between(2, MAX_CLASSES)
    """The number of classes. With DATA or a model, this leaves room for classes to come."""
    unsigned: bool = False
    """With --inputs: the inputs are never negative."""


def prepare(
    data: Data, *, test: Data | None = None, model: ModelSource | None = None, **options: Any
) -> Job:
    """Read, scale and order the samples, and size a machine for them."""
    options = checked(MachineOptions, options)
    reading, notes = take_reading(options), _take_learning(options, model)
    classes = Shape(classes=options.pop("classes", None)).classes
    if model is None:
        chosen, basis = from_keywords(MachineOptions, options), None
        training = data_with_room(framed(read(data, reading), chosen), classes)
        if training.layout.spare:
            chosen = options_for_room(chosen)
    else:
        model = _with_classes(model, classes, options)
        chosen, basis = continuing(model, options)
        training = read_like(data, model.layout, reading, need_labels=True)
        basis = replace(basis, layout=training.layout)
    if test is None and isinstance(data, str) and f"{data}-test" in BUILT_IN:
        test = f"{data}-test"
    held_out = None if test is None else read_test(test, training.layout, reading)
    job = job_for(chosen, training, held_out, basis)
    return job.noting(*notes, *(_absent_classes(job) if model else ()))


def _absent_classes(job: Job) -> tuple[str, ...]:
    """A note for a model that goes on learning from data that lacks some of its classes."""
    data = job.training.data
    absent = set(range(len(data.classes))) - {*np.unique(data.known_labels), *data.layout.spare}
    if not (absent and job.machine.learns):
        return ()
    return (
        f"{data.name} has no rows of class {listing([data.classes[n] for n in sorted(absent)])}, "
        "so training can undo what the model knew. Add rows of every class, or check with --test",
    )


def prepare_model(data: Data, **options: Any) -> Job:
    """Like `prepare`, for commands that make no circuit."""
    job = prepare(data, **options)
    return job.noting(*ignored_circuit(job, options, "a model is the same for every circuit"))


def ignored_circuit(design: Design, given: dict[str, Any], reason: str) -> tuple[str, ...]:
    """A note on the options that shape only the circuit, where none is made."""
    if given.get("delay") == "auto":  # The circuit decides how long that is.
        return ()
    names = [name for name in CIRCUIT if name != "minimal"]  # That chooses the rule too.
    return ignored_fields(design.options, names, reason)


def describe(data: Data | None, *, model: ModelSource | None = None, **options: Any) -> Design:
    """Like `prepare`, for commands that need no samples: a model or a `Shape` may stand in."""
    options = checked(MachineOptions, options)
    shape = Shape(**{name: options.pop(name) for name in options_of(Shape) if name in options})
    if (shape.inputs or shape.unsigned) and (data is not None or model is not None):
        raise InputError("--inputs and --unsigned cannot go with DATA or --model")
    if "test" in options:
        raise InputError("--test is for commands that train and score")
    if data is not None:
        return prepare(data, model=model, classes=shape.classes, **options)
    if reading := take_reading(options):
        raise InputError(f"{flag_of(next(iter(reading)))} needs DATA")
    notes = _take_learning(options, model)
    if model is not None:
        chosen, basis = continuing(_with_classes(model, shape.classes, options), options)
    else:
        chosen = from_keywords(MachineOptions, options)
        basis = _basis_for_shape(shape, chosen)
    design = design_for(chosen, conditioned(basis, chosen, has_data=False), None)
    return design.noting(*notes, *_notes_without_data(design))


def as_model(model: ModelSource) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def _with_classes(source: ModelSource, classes: int | None, options: dict[str, Any]) -> Model:
    """A core that is frozen, or learns by another rule, drops the classes that are still spare."""
    model = model_with_room(as_model(source), classes)
    if not options.get("frozen") and options.get("rule", Hinge.NAME) == Hinge.NAME:
        return model
    model = model_without_room(model)
    if classes not in (None, model.machine.classes):
        raise InputError(NEEDS_HINGE)
    return model


def _take_learning(options: dict[str, Any], model: ModelSource | None) -> tuple[str, ...]:
    """Remove the options of learning if there will be none, and say so."""
    if options.get("frozen") is not True or (model is None and "init" not in options):
        return ()
    taken = {name: options.pop(name) for name in LEARNING if name in options}
    return ignored_keywords(MachineOptions, taken, "the frozen weights are given")


def _notes_without_data(design: Design) -> tuple[str, ...]:
    options, machine = design.options, design.machine
    names = ["shuffle"]
    settled = {RULE_OPTIONS[name].settles or name for name in options.rule_options}
    if machine.rule.sized_for(0).keys() <= settled:
        names.append("epochs")  # otherwise they size a setting
    if not machine.memory:
        names.append("reshuffle")
    notes = ignored_fields(options, names, "there is no DATA to train on")
    if machine.tables and design.basis.start.source is None:
        notes += ("the tables' comparisons are random; with DATA they are chosen from its labels",)
    if machine.conditioning:
        notes += (WHOLE_NUMBERS,)
    seen, holds = design.basis.seen, f"the trainer holds {counted(machine.memory, 'sample')}"
    if machine.memory and seen is None and options.memory is None:
        notes += (f"{holds}, since their number is not known; give --memory or DATA to size it",)
    if seen and 0 < machine.memory < seen.samples:
        notes += (f"{holds}, and the model was trained on {seen.samples:,}",)
    return notes


def _basis_for_shape(shape: Shape, options: MachineOptions) -> Basis:
    bits = options.input_bits or STANDARD_BITS
    if options.preset and shape.inputs is None:
        _, inputs, classes = PRESETS[options.preset]
        shape = Shape(inputs=inputs, classes=shape.classes or classes, unsigned=True)
        bits = options.input_bits or 1
    if shape.inputs is None:
        raise InputError("say what the machine is for: give DATA, --model, --inputs or --preset")
    if options.scale == "standard":
        raise InputError("--scale standard needs DATA to measure")
    scaling = Scaling.none(shape.inputs)
    form = Format(bits, options.input_frac or 0, not shape.unsigned)
    layers = layers_for(options, scaling, form, None)
    return Basis(scaling, form, Start.from_options(options, scaling, shape.classes or 2, layers))
