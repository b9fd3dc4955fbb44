"""A design's rule and formats, as every command shows them."""

from dataclasses import asdict
from typing import Any

from mark1.common.wording import counted
from mark1.design.design import Design
from mark1_golden import Machine


def rule_of(design: Design) -> str:
    """The rule's name. For a frozen core that was trained first, it is the rule that trained it."""
    trained_first = not design.machine.learns and design.basis.start.weights is None
    return design.options.learner.NAME if trained_first else design.machine.rule.NAME


def formats_summary(design: Design) -> list[tuple[str, str]]:
    machine = design.machine
    inputs = str(machine.scaled_format)
    if design.basis.scaling.kind == "standard":
        inputs += ", centred and scaled"
    if machine.conditioning:
        inputs = f"{machine.sensor_format}, scaled on the chip to {machine.scaled_format}"
    rule = rule_of(design)
    if rule != machine.rule.NAME:
        rule += f", then {machine.rule}"
    if machine.delay:
        rule += f", with each update {counted(machine.delay, 'sample')} late"
    rows = [("rule", rule), ("inputs", inputs)]
    rows += [("layer", layer.summary) for layer in machine.hidden_layers]
    rows += [("weights", str(machine.weight_format)), ("sum", str(machine.sum_format))]
    if machine.memory:
        rows.append(("trainer", f"holds {counted(machine.memory, 'sample')}"))
    return rows


def formats_json(machine: Machine) -> dict[str, Any]:
    formats = {
        "input_format": machine.scaled_format,
        "weight_format": machine.weight_format,
        "sum_format": machine.sum_format,
        "raw_input_format": machine.conditioning and machine.sensor_format,
    }
    return {name: asdict(form) for name, form in formats.items() if form}
