"""Models as JSON files.

`kind` is "mark1 model", and `version` says which keys to expect. Those are:

- the fields of `_File`, below;
- the fields of the rule's class in `mark1_golden.rules`, such as `rate`, `margin` and `registers`;
- `frames`, `association` and `tables`: the fields of that class in `mark1_golden.layers`, or null.

Weights, margins and thresholds are raw integers, in the formats that the file gives.
"""

import json
import math
import sys
from collections.abc import Callable
from dataclasses import Field, asdict, fields
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct, defstruct, structs

from mark1.common.outputs import PathLike, write_atomically
from mark1.common.validation import decoded, type_checked
from mark1.data import Layout, Scale
from mark1.data.scaling import Scaling
from mark1.model.model import Model
from mark1.model.seen import Seen
from mark1_golden import RULES, Conditioning, Format, InputError, Layer, Machine, Rule
from mark1_golden.fixed import Rows
from mark1_golden.layers import LAYERS
from mark1_golden.layers.layer import inputs_behind
from mark1_golden.limits import MAX_BITS, MAX_FRAC

KIND = "mark1 model"
VERSION = 4


def _with_age_of_votes(stored: dict[str, Any]) -> dict[str, Any]:
    slots = stored.get("registers")
    if stored.get("rule") == "voted" and isinstance(slots, list) and slots:
        return stored | {"registers": [*slots, 0]}
    return stored


def _with_run_counter(stored: dict[str, Any]) -> dict[str, Any]:
    """In version 4, hinge has two more registers before its last one, and spare classes."""
    registers = stored.get("registers")
    if stored.get("rule") == "hinge" and isinstance(registers, list):
        return stored | {"registers": [*registers[:4], 0, 0, *registers[4:]], "spare_classes": 0}
    return stored


_UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda stored: stored | {"seen": None, "forget": None, "registers": []},
    2: _with_age_of_votes,
    3: lambda stored: _with_run_counter(stored) | {"guessed_scales": None},
}
"""How a file of each earlier version becomes one of the next."""


_Positive = Annotated[float, Meta(gt=0, le=sys.float_info.max)]


class _Version(Struct):
    version: Annotated[int, Meta(ge=1)]


class _Format(Struct):
    bits: Annotated[int, Meta(le=MAX_BITS)]
    frac: Annotated[int, Meta(le=MAX_FRAC)]
    signed: bool


class _Scaling(Struct):
    kind: Scale
    offset: list[float]
    scale: list[Annotated[float, Meta(gt=1e-302, lt=1e291)]]


class _File(Struct):
    rule: str
    fire: Literal["gt", "ge"]
    input_format: _Format
    """The format of the values after scaling, and before any layer."""
    weight_format: _Format
    layout: dict[str, Any]
    """The fields of `Layout`: the training data's columns and classes."""
    scaling: _Scaling
    """For each input: `input = (value - offset) * scale`."""
    guessed_scales: tuple[int, ...] | None
    """The inputs that were constant in training, counted from 0."""
    seen: Seen | None
    weights: Rows
    """A row for each output unit, with the bias last."""


@type_checked
def save_model(model: Model, path: PathLike) -> None:
    machine = model.machine
    rule = machine.rule.learner()
    stored = {
        "kind": KIND,
        "version": VERSION,
        "rule": rule.NAME,
        "fire": machine.fire,
        "input_format": asdict(machine.scaled_format),
        "weight_format": asdict(machine.weight_format),
        "layout": model.layout.to_json(),
        "scaling": model.scaling.to_json(),
        "guessed_scales": model.scaling.guessed,
        "seen": model.seen and asdict(model.seen),
        **{kind.NAME: _saved(machine.layer(kind)) for kind in _kinds_of_layer()},
        "weights": machine.initial_weights,
        **rule.values(),
    }
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value, default=float)}" for key, value in stored.items()
    )
    write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")


def _saved_fields(kind: type[Layer]) -> list[Field[Any]]:
    """What a layer takes follows from what comes before it, so only its own fields are saved."""
    return list(fields(kind)[len(fields(Layer)) :])


def _saved(layer: Layer | None) -> dict[str, Any] | None:
    if layer is None:
        return None
    return {each.name: getattr(layer, each.name) for each in _saved_fields(type(layer))}


def _kinds_of_layer() -> list[type[Layer]]:
    """The conditioning is made from the scaling, for each core that needs it."""
    return [kind for kind in LAYERS if kind is not Conditioning]


@type_checked
def load_model(path: PathLike) -> Model:
    try:
        stored = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a model file, or is damaged: it is not JSON") from None
    if not isinstance(stored, dict) or stored.get("kind") != KIND:
        raise InputError(f"{path} is not a model file. `mark1 train --out` writes one.")
    version = stored.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"{path} is a version {version} model, and this mark1 reads up to version {VERSION}. "
            "Upgrade to a newer mark1, or train the model again."
        )
    try:
        return _model(_upgraded(stored))
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path} is damaged: {error}") from None


def _upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    for version in range(decoded(stored, _Version).version, VERSION):
        stored = _UPGRADES[version](stored)
    return stored


def _rule(name: str, stored: dict[str, Any]) -> Rule:
    """Each field of the rule is a key of the file."""
    if name not in RULES:
        raise InputError(f"the rule must be one of {', '.join(RULES)}, not {name!r}")
    kinds = {each.name: each.type for each in fields(RULES[name])}
    keys = [(key, _Positive if kind is Fraction else kind) for key, kind in kinds.items()]
    values = structs.asdict(decoded(stored, defstruct(name, keys)))
    exact = {key: Fraction(values[key]) for key, kind in kinds.items() if kind is Fraction}
    return RULES[name].taking(values | exact)


def _model(stored: dict[str, Any]) -> Model:
    file = decoded(stored, _File)
    rule = _rule(file.rule, stored)
    layout = Layout.from_json(file.layout)
    sensors, form = layout.inputs, Format(*structs.astuple(file.input_format))
    layers = _layers(stored, sensors, form)
    inputs, input_format = inputs_behind(layers, sensors, form)
    machine = Machine(
        inputs=inputs,
        classes=len(layout.classes),
        input_format=input_format,
        layers=layers,
        weight_format=Format(*structs.astuple(file.weight_format)),
        fire=file.fire,
        rule=rule,
        memory=1 if rule.NEEDS_MEMORY else 0,  # a core's trainer is sized afresh
        init=file.weights,
    )
    cut, layer = layout.framing, machine.frames
    if (cut and (cut.length, cut.hop, cut.channels)) != (
        layer and (layer.length, layer.hop, sensors)
    ):
        raise InputError("the layout's framing is not that of the frames")
    seen = file.seen
    if seen and not (seen.samples > 0 and -math.inf < seen.low <= seen.high < math.inf):
        raise InputError("seen is not valid")
    model = Model(machine, _scaling(file.scaling, file.guessed_scales, sensors), layout, seen)
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite(model.weights).all():
            raise InputError("scaling is not valid: the weights overflow in the data's units")
    return model


def _layers(stored: dict[str, Any], sensors: int, form: Format) -> tuple[Layer, ...]:
    layers = []
    for kind in _kinds_of_layer():
        own = defstruct(kind.NAME, [(each.name, each.type) for each in _saved_fields(kind)])
        holder = decoded(stored, defstruct("layer", [(kind.NAME, own | None, None)]))
        if saved := getattr(holder, kind.NAME):
            layers.append(kind(sensors=sensors, format=form, **structs.asdict(saved)))
            sensors, form = layers[-1].outputs, layers[-1].output_format
    return tuple(layers)


def _scaling(stored: _Scaling, guessed: tuple[int, ...] | None, inputs: int) -> Scaling:
    offset, scale = np.array(stored.offset), np.array(stored.scale)
    if not (len(offset) == len(scale) == inputs and np.isfinite(offset).all()):
        raise InputError("scaling is not valid: each input needs a finite offset and a scale")
    if stored.kind == "none" and (offset.any() or (scale != 1).any()):
        raise InputError('scaling is not valid: its kind is "none", but it changes the values')
    if guessed is None:  # An older file does not list them, but the guess was always 1.
        guessed = tuple(np.flatnonzero((scale == 1) & (stored.kind == "standard")).tolist())
    if not all(0 <= index < inputs for index in guessed):
        raise InputError("guessed_scales is not valid")
    return Scaling(stored.kind, offset, scale, guessed)
