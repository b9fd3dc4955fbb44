"""The learning rules, one to a file."""

from mark1_golden.errors import InputError
from mark1_golden.machine import Machine
from mark1_golden.rules.classic import Classic

RULES: dict[str, type[Classic]] = {"classic": Classic}


def model_of(machine: Machine) -> Classic:
    """The machine's model, as it is after reset."""
    if machine.rule not in RULES:
        raise InputError(f"the rule must be one of {', '.join(RULES)}, not {machine.rule!r}")
    return RULES[machine.rule](machine)
