"""A core's state: all that it has learned, as a numbered list of words.

Each word has an address on the weight port. To save the state, read every word; to restore it,
load them in the same order. A driver needs only `blocks_of` and `word_format`, and never the rule.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mark1_golden.errors import InputError
from mark1_golden.fixed import Format, Raw, rows_of
from mark1_golden.machine import Machine
from mark1_golden.rules.model import RuleModel
from mark1_golden.training import model_of


class Address(NamedTuple):
    vector: int
    unit: int
    input: int


class Block(NamedTuple):
    """Consecutive words, ordered by vector, then unit, then index. The last two count from 0."""

    name: str
    first_vector: int
    vectors: int
    units: int
    indices: int
    added: bool = False
    """A state that was saved under the rule's earlier revision lacks these words."""

    @property
    def size(self) -> int:
        return self.vectors * self.units * self.indices

    def addresses(self) -> Iterator[Address]:
        vectors = range(self.first_vector, self.first_vector + self.vectors)
        return map(Address._make, product(vectors, range(self.units), range(self.indices)))


def blocks_of(machine: Machine) -> list[Block]:
    """The working weights, the kept vectors with their counts, and the rule's registers."""
    if not machine.learns:
        return []
    blocks = (
        Block("weights", 0, 1, machine.units, machine.weights_per_unit),
        Block("kept vectors", 1, machine.storage.vectors, machine.units, machine.inputs + 2),
        *_register_blocks(machine),
    )
    return [block for block in blocks if block.size]


def _register_blocks(machine: Machine) -> list[Block]:
    """Each register is a vector of its own, after the kept ones."""
    return [
        Block(each.name, vector, 1, machine.units if each.in_each_unit else 1, 1, each.added)
        for vector, each in enumerate(machine.rule.register_map, machine.storage.vectors + 1)
    ]


def addresses_of(machine: Machine) -> list[Address]:
    return [address for block in blocks_of(machine) for address in block.addresses()]


def register_addresses(machine: Machine) -> list[Address]:
    """The addresses of a model's `registers`, in their order."""
    return [address for block in _register_blocks(machine) for address in block.addresses()]


def last_vector(machine: Machine) -> int:
    return machine.storage.vectors + len(machine.rule.register_map)


def word_format(machine: Machine) -> Format:
    """Holds any word, as a signed number."""
    vectors, form = machine.storage
    unsigned = [register.bits for register in machine.rule.register_map]
    if vectors:
        unsigned.append(machine.count_format.bits)
    return Format(max([form.bits, *(bits + 1 for bits in unsigned)]), form.frac)


def words_of(machine: Machine, model: RuleModel[Any]) -> Raw:
    """A model's state. Any pending updates are not in it."""
    return np.concatenate([part.ravel() for part in _parts(machine, model)])


def machine_with(machine: Machine, words: Raw) -> Machine:
    """The machine whose reset gives this state."""
    model = model_of(machine)
    parts = _parts(machine, model)
    ends = np.cumsum([part.size for part in parts])
    if words.shape != (ends[-1],):
        raise InputError(f"this core's state has {ends[-1]:,} words, and not {words.size:,}")
    for part, values in zip(parts, np.split(words, ends[:-1]), strict=True):
        part[...] = values.reshape(part.shape)
    return starting_from(machine, model.weights, model.kept, model.registers)


def starting_from(machine: Machine, weights: Raw, kept: Raw, registers: Raw) -> Machine:
    """The machine whose reset gives these arrays of a model."""
    rule = machine.rule.keeping(weights, kept, registers)
    return replace(machine, init=rows_of(weights), rule=rule)


def access(machine: Machine, model: RuleModel[Any], address: Address, load: int | None) -> int:
    """What the weight port does: gives the word as it was, and then loads it if asked to."""
    vector, unit, index = address
    weights, kept, registers = _parts(machine, model)
    place: tuple[int, ...]
    if vector == 0:
        part, place = weights, (unit, index)
    elif vector <= len(kept):
        part, place = kept, (vector - 1, unit, index)
    elif address in (known := register_addresses(machine)):
        part, place = registers, (known.index(address),)
    else:
        return 0
    if any(i >= size for i, size in zip(place, part.shape, strict=True)):
        return 0
    word = int(part[place])
    if load is not None:
        part[place] = load
        model.after_load(vector, unit, index)
    return word


def _parts(machine: Machine, model: RuleModel[Any]) -> tuple[Raw, Raw, Raw]:
    """Views of the model's arrays, in the order of the words."""
    registers = model.registers[: sum(block.size for block in _register_blocks(machine))]
    return model.weights[:, : machine.weights_per_unit], model.kept.swapaxes(0, 1), registers
