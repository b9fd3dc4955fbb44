"""The register accesses that make up a host's work, for the driver and for both kinds of bench.

They are data, so a bench can carry them out or write them down.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mark1_golden import Format, Machine
from mark1_hdl.buses.layout import Result, join, split
from mark1_hdl.buses.mapped.registers import DATA, RESULT, START, SUM, SUM_UNIT
from mark1_hdl.buses.registers import GAP, WORD_BITS, Command, Register, whole_words


class Write(NamedTuple):
    offset: int
    value: int


class Read(NamedTuple):
    offset: int


def field_writes(registers: Sequence[Register], **values: int) -> list[Write]:
    """Whole registers, in order, with zeros in other fields. Skips fields that are absent."""
    places = {field.name: (r.offset, field) for r in registers for field in r.fields}
    words: dict[int, int] = {}
    for name in filter(places.__contains__, values):
        offset, field = places[name]
        words[offset] = words.get(offset, 0) | values[name] << field.low & field.mask
    return [Write(*word) for word in words.items()]


def training_writes(registers: Sequence[Register], epochs: int) -> list[Write]:
    """They start a training run, whose end raises `irq`."""
    return field_writes(registers, done=1, on_done=1, train_epochs=epochs, command=Command.TRAIN)


def sample_writes(sample: bytes) -> list[Write]:
    """For a bus that takes samples through registers."""
    start, *data = np.frombuffer(sample, "<u4").tolist()
    return [Write(START, start), *(Write(DATA, word) for word in data)]


def result_accesses(machine: Machine) -> list[Read | Write]:
    """For the same buses: they read RESULT, then each unit's sum, and then the gap."""
    accesses: list[Read | Write] = [Read(RESULT)]
    for unit in range(machine.units):
        accesses += [Write(SUM_UNIT, unit)] if machine.units > 1 else []
        accesses += _number_reads(machine, SUM)
    return accesses + gap_reads(machine)


def gap_reads(machine: Machine) -> list[Read | Write]:
    return _number_reads(machine, GAP)


def words_of(machine: Machine, result: Result) -> list[int]:
    """The words that `result_accesses` reads, if the core has this result."""
    bits, numbers = whole_words(machine.result_format.bits), [*result.sums, result.gap]
    count, word = len(numbers) * bits // WORD_BITS, Format(WORD_BITS, signed=False)
    return [result.answer | result.updated << 8, *split(join(numbers, bits), word, count)]


def result_of(machine: Machine, words: Sequence[int]) -> Result:
    """The reverse of `words_of`."""
    bits, numbers = whole_words(machine.result_format.bits), join(words[1:], WORD_BITS)
    sums = split(numbers, Format(bits), machine.units)
    return Result(words[0] & 0xFF, words[0] >> 8 & 0xFF, sums, gap=numbers >> bits * machine.units)


def _number_reads(machine: Machine, offset: int) -> list[Read | Write]:
    size = whole_words(machine.result_format.bits) // 8
    return [Read(offset + byte) for byte in range(0, size, 4)]
