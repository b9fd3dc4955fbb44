"""Going on from a saved model: which options it settles, and which it gives defaults for."""

from dataclasses import replace
from typing import Any

from mark1.common.schema import (
    flag_of,
    from_keywords,
)
from mark1.design.design import Basis
from mark1.design.layers import options_kept_by
from mark1.design.options import (
    LAYERS,
    MachineOptions,
)
from mark1.design.sizing import Start
from mark1.model.model import Model, frozen_from
from mark1_golden import RULES, InputError

SETTLED_BY_A_MODEL = ("init", "scale", "input_bits", "input_frac", "preset", *LAYERS)
RESIZING = {"weight_bits", "weight_frac", "rate", "margin"}
"""With one of these, a model's weights are sized afresh."""


def continuing(model: Model, options: dict[str, Any]) -> tuple[MachineOptions, Basis]:
    """The model's settings are the defaults, and its weights the start."""
    for name in SETTLED_BY_A_MODEL:
        if name in options:
            raise InputError(f"{flag_of(name)} cannot go with --model, which settles it")
    machine = frozen_from(model.machine) if options.get("frozen") else model.machine
    own = machine.rule.learner()
    if not options.get("frozen"):
        machine = replace(machine, rule=own)
    rule = from_keywords(MachineOptions, {"rule": options.get("rule", own.NAME)}).learner.NAME
    same_rule, values = rule == own.NAME, own.values()
    for name, setting in own.options().items():
        if same_rule and setting.shapes_state and options.get(name, values[name]) != values[name]:
            raise InputError(
                f"{flag_of(name)} cannot change with --model, which keeps {values[name]}"
            )
    margin = None if own.margin is None else float(machine.sum_format.real(own.margin))
    if own.SETS_RATE != RULES[rule].SETS_RATE:
        margin = None  # A margin has a meaning only beside the size of the steps.
    values |= {"rate": float(own.rate), "margin": margin}
    kept = {name: values.get(name) for name in RULES[rule].settings()}
    for name, setting in RULES[rule].options().items():
        if setting.settles in options:
            kept[name] = None
        elif setting.settles and (kept | options)[name] is not None:
            kept[setting.settles] = None
    kept |= {"rule": rule, "fire": machine.fire} | options_kept_by(machine)
    if same_rule and not options.keys() & RESIZING:
        weights = machine.weight_format
        kept |= {"weight_bits": weights.bits, "weight_frac": weights.frac}
    start = Start.from_machine(machine) if same_rule else Start.from_answer(machine)
    basis = Basis(model.scaling, machine.scaled_format, start, model.layout, model.seen)
    return from_keywords(MachineOptions, kept | options), basis
