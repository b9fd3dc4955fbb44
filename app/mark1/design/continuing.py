"""Going on from a saved model: which options it settles, and which it gives defaults for."""

from dataclasses import replace
from typing import Any

from mark1.common.schema import flag_of, from_keywords
from mark1.design.design import Basis
from mark1.design.layers import options_kept_by
from mark1.design.options import LAYERS, MachineOptions
from mark1.design.sizing import Start
from mark1.model.model import Model, frozen_from
from mark1_golden import InputError, Machine, Rule

SETTLED_BY_A_MODEL = ("init", "scale", "input_bits", "input_frac", "preset", *LAYERS)
RESIZING = {"weight_bits", "weight_frac", "rate", "margin"}
"""With one of these, a model's weights are sized afresh."""


def continuing(model: Model, options: dict[str, Any]) -> tuple[MachineOptions, Basis]:
    """The model's settings are the defaults, and its weights the start."""
    for name in SETTLED_BY_A_MODEL:
        if name in options:
            raise InputError(f"{flag_of(name)} cannot go with --model, which settles it")
    machine = replace(model.machine, rule=model.machine.rule.learner())
    if options.get("frozen"):
        machine = frozen_from(model.machine)
    own = machine.rule.learner()
    rule = from_keywords(MachineOptions, {"rule": options.get("rule", own.NAME)}).learner
    defaults = {"rule": rule.NAME, "fire": machine.fire} | options_kept_by(machine)
    defaults |= _settings_kept(machine, rule, options)
    same_rule, weights = rule is type(own), machine.weight_format
    if same_rule and not options.keys() & RESIZING:
        defaults |= {"weight_bits": weights.bits, "weight_frac": weights.frac}
    start = Start.from_machine(machine) if same_rule else Start.from_answer(machine)
    basis = Basis(model.scaling, machine.scaled_format, start, model.layout, model.seen)
    return from_keywords(MachineOptions, defaults | options), basis


def _settings_kept(machine: Machine, rule: type[Rule], options: dict[str, Any]) -> dict[str, Any]:
    """The settings of the model's rule that carry over to `rule`, in the options' units."""
    own = machine.rule.learner()
    values = own.values() | {"rate": float(own.rate), "margin": None}
    # A margin has a meaning only beside the size of the steps.
    if own.margin is not None and own.SETS_RATE == rule.SETS_RATE:
        values["margin"] = float(machine.sum_format.real(own.margin))
    kept = {name: values.get(name) for name in rule.settings()}
    for name, setting in rule.options().items():
        saved, value = kept[name], options.get(name, kept[name])
        if rule is type(own) and setting.shapes_state and value != saved:
            raise InputError(f"{flag_of(name)} cannot change with --model, which keeps {saved}")
        # Of two settings that cannot go together, one that the user gives wins.
        if setting.settles in options:
            kept[name] = None
        elif setting.settles and value is not None:
            kept[setting.settles] = None
    return kept
