"""Which cores are plain enough for the checks that work out a module's weights."""

from mark1_golden import Machine
from mark1_golden.rules.classic import Rosenblatt


def is_textbook(machine: Machine) -> bool:
    """It has no layer, and no state but its weights. If it learns, then by Rosenblatt's rule,
    with no delay."""
    if machine.layers or machine.delay or machine.memory:
        return False
    if not machine.learns:
        return True
    return isinstance(machine.rule, Rosenblatt) and not machine.storage.vectors
