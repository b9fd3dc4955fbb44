"""Room for classes that come later. Only the hinge rule has it: see `Rule.spare_classes`."""

from dataclasses import replace

import numpy as np

from mark1.data import Dataset, Layout
from mark1.design.options import MachineOptions
from mark1.model.model import Model
from mark1_golden import Format, Hinge, InputError, Rule
from mark1_golden.fixed import rows_of

NEEDS_HINGE = "--classes leaves room only in a core that goes on learning by the hinge rule"


def options_for_room(options: MachineOptions) -> MachineOptions:
    if options.init is not None:
        raise InputError("--classes cannot go with --init, since a spare class has no weights")
    if options.frozen:
        raise InputError(NEEDS_HINGE)
    return options.with_rule("standard")


def rule_with_room(rule: Rule, added: int) -> Hinge:
    if not isinstance(rule, Hinge):
        raise InputError(NEEDS_HINGE)
    return replace(rule, spare_classes=rule.spare_classes + added)


def data_with_room(data: Dataset, classes: int | None) -> Dataset:
    if classes in (None, len(data.classes)):
        return data
    return replace(data, layout=_layout_with_room(data.layout, classes))


def data_without_room(data: Dataset) -> Dataset:
    """Undoes `data_with_room`, so that room changes neither the scaling nor the layers."""
    if not data.layout.spare:
        return data
    classes = data.classes[: data.layout.spare[0]]
    return replace(data, layout=replace(data.layout, classes=classes, spare=()))


def model_with_room(model: Model, classes: int | None) -> Model:
    """The model with spare classes added, up to `classes` in all. Its answers do not change."""
    machine = model.machine
    if classes in (None, machine.classes):
        return model
    layout, added = _layout_with_room(model.layout, classes), classes - machine.classes
    rule = rule_with_room(machine.rule.learner(), added)
    if rule.class_counts:
        rule = replace(rule, class_counts=rule.class_counts + (0,) * added)
    weights = np.array(machine.initial_weights)
    if machine.units == 1:  # Two units take half each, so that their difference is its sum.
        weights = np.vstack([weights // 2 - weights, weights // 2])
    init = rows_of(np.pad(weights, ((0, added), (0, 0))))
    roomy = replace(machine, classes=classes, rule=rule, init=init)
    return replace(model, machine=roomy, layout=layout)


def model_without_room(model: Model) -> Model:
    """The model without its untaught classes, for a core that cannot learn new ones."""
    machine, rule = model.machine, model.machine.rule
    if not (isinstance(rule, Hinge) and rule.spare_classes):
        return model
    weights, form = np.array(machine.initial_weights), machine.weight_format
    first_spare = machine.classes - rule.spare_classes
    taught = [n for n, row in enumerate(weights) if n < first_spare or row.any()]
    weights = weights[taught]
    if len(taught) == 2:
        weights, form = weights[1:] - weights[:1], Format(form.bits + 1, form.frac)
    counts = rule.class_counts and tuple(rule.class_counts[n] for n in taught)
    machine = replace(
        machine,
        classes=len(taught),
        rule=replace(rule, spare_classes=0, class_counts=counts),
        weight_format=form,
        init=rows_of(weights),
        fire="gt",  # as a tie between several units goes to the first
    )
    names = tuple(model.layout.classes[n] for n in taught)
    return replace(model, machine=machine, layout=replace(model.layout, classes=names, spare=()))


def _layout_with_room(layout: Layout, classes: int) -> Layout:
    numbers = range(len(layout.classes), classes)
    if not numbers:
        raise InputError(
            f"--classes {classes} is too few: there are {len(layout.classes)} classes already"
        )
    if layout.against_rest:
        raise InputError("--classes cannot go with --positive, which makes two classes of them all")
    names = tuple(f"spare {number}" for number in numbers)
    if taken := set(names) & set(layout.classes):
        raise InputError(f"a class is called {min(taken)!r}, which is a spare class's name")
    return replace(layout, classes=layout.classes + names, spare=(*layout.spare, *numbers))
