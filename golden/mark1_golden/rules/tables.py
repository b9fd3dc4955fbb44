"""The rules' models behind tables, where a sample reads and moves one weight in each table."""

from typing import NamedTuple, TypeVar

import numpy as np

from mark1_golden.compiled import Loop, index, inlined
from mark1_golden.fixed import Raw
from mark1_golden.limits import MAX_BITS
from mark1_golden.neuron import PEAK, SATURATIONS, UPDATES, Constants, step
from mark1_golden.rules.classic import decide_updates
from mark1_golden.rules.hinge import Contest, Hinge, HingeModel, decide_update
from mark1_golden.rules.model import Batch, RuleModel
from mark1_golden.rules.rate_control import NO_UPDATE, RateControl
from mark1_golden.rules.rule import Rule

R = TypeVar("R", bound=Rule, covariant=True)


class Memory(NamedTuple):
    """The weights as the loops use them."""

    weights: Raw
    words: Raw
    """The same again, with several units' weights as the digits of one integer.

    Adding two words adds all their digits, so one read serves several units.
    """
    digits: int
    digit_bits: int
    """The width of a digit, which is enough for a unit's sum."""
    address_bits: int


@inlined
def _row(memory: Memory, addresses: Raw, table: int) -> int:
    return index((table << memory.address_bits) + int(addresses[table]))


@inlined
def _add_up(memory: Memory, batch: Batch, n: int) -> None:
    addresses, units, half = batch.inputs[n], len(memory.weights), 1 << memory.digit_bits - 1
    for word in range(len(memory.words)):
        total, first = 0, word * memory.digits
        for table in range(len(addresses)):
            total += memory.words[word, _row(memory, addresses, table)]
        for unit in range(first, min(first + memory.digits, units)):
            batch.sums[n, unit] = ((total + half) & 2 * half - 1) - half
            total = (total + half) >> memory.digit_bits


@inlined
def _apply_update(k: Constants, memory: Memory, batch: Batch, n: int, top: int) -> None:
    """`top` is the step before any halving. The history is the weights that `n` addressed."""
    if not batch.updated[n]:
        return
    for unit in range(len(memory.weights)):
        if batch.moves[n, unit]:
            by = int(batch.moves[n, unit]) * (top >> int(batch.shifts[n]))
            _move(k, memory, batch, n, unit, by)
    if len(batch.history):
        for unit, table in np.ndindex(batch.history.shape[1:]):
            row = _row(memory, batch.inputs[n], table)
            batch.history[batch.tally[UPDATES], unit, table] = memory.weights[unit, row]
    batch.tally[UPDATES] += 1


@inlined
def _move(k: Constants, memory: Memory, batch: Batch, n: int, unit: int, by: int) -> None:
    weights, words = memory.weights[unit], memory.words[unit // memory.digits]
    place = unit % memory.digits * memory.digit_bits
    saturations = peak = 0
    for table in range(batch.inputs.shape[1]):
        row = _row(memory, batch.inputs[n], table)
        wanted = weights[row] + by
        weight = min(max(wanted, k.lowest), k.highest)
        words[row] += (weight - weights[row]) << place
        weights[row] = weight
        saturations += weight != wanted
        peak = max(peak, abs(weight))
    batch.tally[SATURATIONS] += saturations
    batch.tally[PEAK] = max(batch.tally[PEAK], peak)


@Loop
def _classic(k: Constants, memory: Memory, batch: Batch) -> None:
    for n in range(index(batch.delay), len(batch.inputs)):
        _add_up(memory, batch, n)
        decide_updates(k, batch, n, len(memory.weights))
        _apply_update(k, memory, batch, index(n - batch.delay), step(k, 1, 0, memory.weights))


@Loop
def _hinge(
    k: Constants,
    contest: Contest,
    control: RateControl,
    least: int,
    most: int,
    memory: Memory,
    batch: Batch,
) -> None:
    """A step is halved from `least` to `most` times."""
    for n in range(index(batch.delay), len(batch.inputs)):
        _add_up(memory, batch, n)
        shift = decide_update(contest, control, batch, n)
        if shift != NO_UPDATE:
            batch.shifts[n] = min(least + shift, most)
        _apply_update(k, memory, batch, index(n - batch.delay), k.gain)


class TablesModel(RuleModel[R]):
    """The classic rule. A frozen machine takes this too, since none of its samples learns."""

    def _loop(self, batch: Batch) -> None:
        loop = _classic.sized(batch.inputs.size * self.network.units)
        loop(self.constants, self._memory(), batch)

    def _memory(self) -> Memory:
        """Made afresh for each batch, because the weight port may have changed any weight."""
        network = self.network
        bits = network.weight_format.bits + (network.features - 1).bit_length()
        digits = max(1, MAX_BITS // bits)
        words = self.weights[::digits].copy()
        for digit in range(1, min(digits, network.units)):
            weights = self.weights[digit::digits]
            words[: len(weights)] += weights << digit * bits
        return Memory(self.weights, words, digits, bits, network.feature_format.bits)


class HingeTablesModel(TablesModel[Hinge], HingeModel):
    def _loop(self, batch: Batch) -> None:
        loop = _hinge.sized(2 * batch.inputs.size * self.network.units)
        shifts = self.least_shift, self.most_shift
        loop(self.constants, self.contest, self.control, *shifts, self._memory(), batch)
