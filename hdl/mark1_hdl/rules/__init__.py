"""The learning rules, one to a file.

A rule is a core, which takes samples and gives results, and a program, which the on-chip trainer
runs on that core. Most rules bring one of the two and share the other with the classic rule.
"""

from collections.abc import Callable
from typing import NamedTuple

from mark1_golden import Machine
from mark1_hdl.parts.signals import Bundle, Logic
from mark1_hdl.rules.averaged import averaged_core, averaged_facts
from mark1_hdl.rules.classic import classic_core, classic_program
from mark1_hdl.rules.maxover import maxover_facts, maxover_program
from mark1_hdl.rules.pocket import pocket_program
from mark1_hdl.rules.voted import voted_core, voted_facts
from mark1_hdl.trainer.trainer import Program


class Rule(NamedTuple):
    core: Callable[[Machine, Bundle], Logic] = classic_core
    program: Program = classic_program
    facts: Callable[[Machine], dict[str, str]] = lambda machine: {}
    """What the core's header should say otherwise than for the classic rule."""


RULES = {
    "classic": Rule(),
    "pocket": Rule(program=pocket_program),
    "maxover": Rule(program=maxover_program, facts=maxover_facts),
    "voted": Rule(core=voted_core, facts=voted_facts),
    "averaged": Rule(core=averaged_core, facts=averaged_facts),
}
