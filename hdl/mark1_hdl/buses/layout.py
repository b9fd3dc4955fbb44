"""How samples and results are laid out in bytes. The lowest byte always comes first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mark1_golden import Format, Machine

LEARN, KEEP = 1, 2
"""A sample's flags."""
FIRST = KEEP
"""Begins a recording. A core that takes frames has no trainer, so the bit is free."""
NO_FRAME = 0xFF
"""The value of `updated` in the serial line's reply to a time step that completes no frame."""
RESULT_HEAD = 2
"""A result is its class, a byte that is 1 if the sample updated, and then each unit's sum."""


class Result(NamedTuple):
    answer: int
    updated: int
    sums: list[int]
    gap: int


@dataclass(frozen=True, kw_only=True)
class SampleLayout:
    """Where a bus puts each part of a sample. Positions are in bits, from the first byte's lowest.

    The benches and the C header both pack samples from this.
    """

    size: int
    """In bytes."""
    meaning: str
    """What those bytes are on this bus."""
    lanes: int
    inputs_at: int
    input_bits: int
    """The distance from one lane to the next. Each input is extended to this width."""
    beat_bits: int
    """The distance from one beat to the next."""
    label_at: int | None
    flags_at: int | None
    """None if the bus does not carry them. Neither may cross from one byte into the next."""
    first_byte: int = 0
    """Bits that are always set in the first byte, such as an operation code."""
    transfer_bits: int | None = None
    """The width of the stream that carries the bytes, if there is one."""

    def pack(self, beats: Sequence[Sequence[int]], label: int, flags: int) -> int:
        word = self.first_byte
        for number, lanes in enumerate(beats):
            word |= join(lanes, self.input_bits) << self.inputs_at + number * self.beat_bits
        for value, position in (label, self.label_at), (flags, self.flags_at):
            if position is not None:
                word |= value << position
        return word % (1 << 8 * self.size)  # a last beat's spare lanes may have no bytes


def join(values: Sequence[int], bits: int) -> int:
    """The values as fields of one word, the first lowest."""
    return sum((value % (1 << bits)) << i * bits for i, value in enumerate(values))


def split(word: int, form: Format, count: int) -> list[int]:
    """The fields of `word`, the lowest first."""
    size = 1 << form.bits
    return [((word >> i * form.bits) - form.lowest) % size + form.lowest for i in range(count)]


def bytes_for(bits: int) -> int:
    return -(-bits // 8)


def power_of_two(bits: int) -> int:
    """The least of 8, 16, 32 and so on that holds this many bits."""
    return max(8, 1 << (bits - 1).bit_length())


def padded_bits(form: Format) -> int:
    """The width of a number that is padded to whole bytes."""
    return 8 * bytes_for(form.bits)


def result_bytes(machine: Machine) -> int:
    return RESULT_HEAD + machine.units * padded_bits(machine.result_format) // 8


def pack_result(machine: Machine, result: Result, size: int) -> bytes:
    """The gap follows the `result_bytes`, if `size` has room for it."""
    numbers = join([*result.sums, result.gap], padded_bits(machine.result_format))
    room = size - RESULT_HEAD
    return bytes([result.answer, result.updated]) + (numbers % (1 << 8 * room)).to_bytes(
        room, "little"
    )


def unpack_result(machine: Machine, data: bytes) -> Result:
    bits, numbers = padded_bits(machine.result_format), int.from_bytes(data[RESULT_HEAD:], "little")
    sums = split(numbers, Format(bits), machine.units)
    return Result(data[0], data[1], sums, gap=numbers >> bits * machine.units)


def result_fact(machine: Machine) -> str:
    sums = f"{machine.units} x {padded_bits(machine.result_format) // 8} bytes of sums"
    return f"a byte of class, a byte that is 1 after an update, and {sums}"
