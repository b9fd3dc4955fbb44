"""Which cores the checks that reason about a module's weights can serve."""

from mark1_golden import Machine
from mark1_golden.rules.classic import Rosenblatt


def is_textbook(machine: Machine) -> bool:
    """Its weights meet the inputs as they come, and are all that it keeps. If they learn, it is
    by Rosenblatt's update, at once."""
    if machine.layers or machine.delay or machine.memory:
        return False
    if not machine.learns:
        return True
    return isinstance(machine.rule, Rosenblatt) and not machine.storage.vectors
