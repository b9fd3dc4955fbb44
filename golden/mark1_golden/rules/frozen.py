"""No learning at all: the weights are constants."""

from dataclasses import dataclass, field
from typing import Any, Self

from mark1_golden.errors import InputError
from mark1_golden.fixed import Format
from mark1_golden.network import Network
from mark1_golden.rules.classic import Classic
from mark1_golden.rules.rule import STATE, Rule


@dataclass(frozen=True)
class Frozen(Rule):
    NAME = "frozen"
    LEARNS = False
    LEARNS_FROM_STREAM = False
    TAKES_TABLES = True

    learned_by: Rule = field(default=Classic(), compare=False, metadata=STATE)
    """The rule that goes on from these weights, if they are to learn again."""

    def check(self, network: Network) -> None:
        if network.memory:
            raise InputError("a frozen machine has no trainer")

    def fingerprinted(self) -> dict[str, Any]:
        return {"frozen": True}

    def ideal_weight_frac(self, inputs: Format) -> int:
        return 0

    def resuming(self, earlier: Rule, added_frac: int) -> Self:
        """`learned_by` has a raw margin, so it is kept only if the binary point does not move."""
        return earlier if isinstance(earlier, type(self)) and not added_frac else self

    def learner(self) -> Rule:
        return self.learned_by
