"""Ways to declare signals. All of them wrap, as their Verilog does."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, TypeAlias

from myhdl import Signal, modbv

from mark1_golden import Format

# MyHDL has no type information. These say what is meant.
Sig: TypeAlias = Any
Logic: TypeAlias = Any


class Bundle(SimpleNamespace):
    """Signals that travel together. In Verilog, `beat.row` becomes `beat_row`."""

    def replace(self, **signals: Sig) -> "Bundle":
        return Bundle(**vars(self) | signals)


@dataclass(frozen=True)
class Clock:
    """What a pipeline moves by: every stage holds its value while `advance` is low."""

    clk: Sig
    rst: Sig
    advance: Sig


def bit(reset: bool = False) -> Sig:
    return Signal(reset)


def word(bits: int, reset: int = 0) -> Sig:
    return Signal(modbv(reset)[bits:])


def below(limit: int) -> Sig:
    """An index, from 0 to `limit` - 1."""
    return word(index_bits(limit))


def signed(bits: int) -> Sig:
    return Signal(modbv(0, min=-(1 << bits - 1), max=1 << bits - 1))


def between(low: int, high: int) -> Sig:
    """A number from `low` to `high`: always signed, since mixing with unsigned converts badly."""
    return signed(Format.holding(low, high, signed=True).bits)


def like(model: Sig) -> Sig:
    if isinstance(model.val, bool):
        return bit()
    return signed(len(model)) if model.min < 0 else word(len(model))


def index_bits(limit: int) -> int:
    return max(1, (limit - 1).bit_length())
