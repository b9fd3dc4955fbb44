"""The voted perceptron (Freund and Schapire, 1999).

Each update starts a new vector with a count of 1, and each sample that it then survives adds 1.
The answer is the sum of count * sign(vector . x). A unit has room for `vectors` of them, the
working one included; after that, the smallest count makes room.

Old votes fade, or the vectors that once lasted longest would answer for ever, however the data
drifts. The age counts the samples that learn, and is as wide as a count. Once it is full, the next
update halves every count and starts the age again.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from mark1_golden.compiled import Loop, inlined
from mark1_golden.errors import InputError, require_range
from mark1_golden.fixed import Format, Raw, Rows
from mark1_golden.network import Network
from mark1_golden.neuron import Constants, weighted_sum
from mark1_golden.rules.classic import teach
from mark1_golden.rules.counting import Counting
from mark1_golden.rules.model import Batch, RuleModel
from mark1_golden.rules.rule import STATE, Register, Rule, Storage, setting

LATE_STATES = "a vector's full count", "replacing a kept vector", "the halving of the votes"
"""Rare events that a bench should reach, in the order in which `_voted` counts them."""


@dataclass(frozen=True, kw_only=True)
class Voted(Counting):
    NAME = "voted"
    VOTES = True

    vectors: int = setting(
        64,
        range(2, 4097),
        "The weight vectors that voted keeps for each unit. Default: 64.",
        shapes_state=True,
    )
    registers: tuple[int, ...] = field(default=(), metadata=STATE)
    """The slot of each unit's working vector, and then the age. Empty if all are 0."""

    def check(self, network: Network) -> None:
        super().check(network)
        *slots, age = self.initial_registers(network)
        if len(slots) != network.units or not 0 <= min(slots) <= max(slots) < self.vectors:
            raise InputError(f"each unit's current slot must be from 0 to {self.vectors - 1}")
        require_range("samples since the votes were halved", age, 0, self.highest_count)

    def initial_registers(self, network: Network) -> tuple[int, ...]:
        return self.registers or (0,) * (network.units + 1)

    @property
    def register_map(self) -> tuple[Register, ...]:
        slot = Register("current slot", (self.vectors - 1).bit_length(), in_each_unit=True)
        return slot, Register("age", self.count_bits)

    def keeping(self, weights: Raw, kept: Raw, registers: Raw) -> Self:
        values = tuple(registers.tolist()) if registers.any() else ()
        return replace(super().keeping(weights, kept, registers), registers=values)

    def resuming(self, earlier: Rule, added_frac: int) -> Self:
        rule = super().resuming(earlier, added_frac)
        if not (isinstance(earlier, Voted) and earlier.registers):
            return rule
        *slots, age = earlier.registers
        return replace(rule, registers=(*slots, min(age, self.highest_count)))

    def storage(self, weights: Format) -> Storage:
        return Storage(self.vectors, weights)

    def result_format(self, sums: Format) -> Format:
        """A sample that learns gives its sums, and one that does not gives its votes."""
        votes = self.vectors * self.count_format.highest
        return Format.holding(min(-votes, sums.lowest), max(votes, sums.highest), sums.frac)

    def slow_to_adapt(self) -> str:
        return (
            f"{self} will adapt slowly, since old votes are halved only every "
            f"{self.highest_count + 1:,} samples. For data that drifts, try --rule averaged "
            "--forget 64"
        )

    def near_limits(self, network: Network) -> tuple[Rows, Self]:
        """Every slot has many votes, and the working vector answers the last class by its bias."""
        w, most = network.weight_format, self.count_format.highest
        biases = [w.lowest] * (network.units - 1) + [w.highest]
        init = tuple((*[0] * network.inputs, bias) for bias in biases)
        counts = [most - 2, *(most * slot // self.vectors for slot in range(1, self.vectors))]
        kept = tuple((*row, max(1, count)) for row in init for count in counts)
        return init, replace(self, kept=kept, registers=(*[0] * network.units, max(0, most - 2)))


@inlined
def _vote(k: Constants, vectors: Raw, x: Raw) -> int:
    votes = 0
    for v in range(len(vectors)):
        if vectors[v, -1]:
            votes += vectors[v, -1] * np.sign(weighted_sum(k, vectors[v], x))
    return votes


@inlined
def _least_voted(vectors: Raw, current: int) -> int:
    """Of equal counts, the current vector goes first, and then the lowest slot."""
    slot = current
    for v in range(len(vectors)):
        if vectors[v, -1] < vectors[slot, -1]:
            slot = v
    return slot


@inlined
def _halve_counts(kept: Raw) -> None:
    for unit in range(len(kept)):
        for v in range(kept.shape[1]):
            kept[unit, v, -1] >>= 1


@Loop
def _voted(
    k: Constants, weights: Raw, batch: Batch, kept: Raw, registers: Raw, most: int
) -> tuple[int, int, int]:
    """Returns how often a count was full, a vector made room, and the counts were halved."""
    full_counts = replacements = halvings = 0
    current, age = registers[:-1], registers[-1]
    for n in range(len(batch.inputs)):
        if not batch.learn[n]:
            for unit in range(len(weights)):
                batch.sums[n, unit] = _vote(k, kept[unit], batch.inputs[n])
            continue
        teach(k, weights, batch, n)
        for unit in range(len(weights)):
            if batch.moves[n, unit]:
                slot = _least_voted(kept[unit], current[unit])
                if slot != current[unit] and kept[unit, slot, -1]:
                    replacements += 1
                current[unit] = slot
                for i in range(weights.shape[1]):
                    kept[unit, current[unit], i] = weights[unit, i]
                kept[unit, current[unit], -1] = 0
            if kept[unit, current[unit], -1] == most:
                full_counts += 1
            else:
                kept[unit, current[unit], -1] += 1
        if age < most:
            age += 1
        elif batch.updated[n]:
            _halve_counts(kept)
            age, halvings = 0, halvings + 1
    registers[-1] = age
    return full_counts, replacements, halvings


class VotedModel(RuleModel[Voted]):
    def __init__(self, rule: Voted, network: Network) -> None:
        super().__init__(rule, network)
        self._events = np.zeros(len(LATE_STATES), np.int64)
        self.registers = np.array(rule.initial_registers(network), np.int64)

    def late_states(self) -> dict[str, bool]:
        return dict(zip(LATE_STATES, map(bool, self._events), strict=True))

    def _loop(self, batch: Batch) -> None:
        passes, most = 1 if batch.learn.all() else self.rule.vectors, self.rule.highest_count
        self._events += self._run(_voted, batch, self.kept, self.registers, most, passes=passes)
