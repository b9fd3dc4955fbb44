"""Kinds of signal, and ways to declare them. All of them wrap, as their Verilog does.

A signal's `meaning` becomes the comment beside it in the Verilog.
"""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias, TypeVar, cast

from myhdl import ResetSignal, SignalType, modbv

from mark1_golden import Format

Logic: TypeAlias = Any
"""What a block returns: MyHDL's processes and instances, in any nesting of lists."""


class Sig(SignalType):
    meaning = ""
    is_fixed = False
    is_tied = False
    is_output = False
    is_local = False
    rom_style: str | None = None
    powers_up_at_zero = False
    named_after: "tuple[Sig, str] | None" = None


class Bit(Sig):
    """One wire."""


class Word(Sig):
    """An unsigned vector."""


class Signed(Sig):
    """A two's complement vector."""


class Reset(ResetSignal, Bit):
    """Synchronous, and active high."""


class Bundle:
    """Signals that travel together. In Verilog, `beat.row` becomes `beat_row`."""


class Clock(Bundle):
    """What a pipeline moves by."""

    def __init__(self, clk: Bit, rst: Reset) -> None:
        self.clk, self.rst = clk, rst
        self.advance = bit("1: the pipeline moves on; 0: every stage holds its value")


S = TypeVar("S", bound=Sig)
B = TypeVar("B", bound=Bundle)
Wires: TypeAlias = "Sig | Bundle | Sequence[Wires]"


def bit(meaning: str = "", *, reset: bool = False) -> Bit:
    return _described(Bit(reset), meaning)


def reset_line(meaning: str = "") -> Reset:
    return _described(Reset(False, active=True, isasync=False), meaning)


def word(bits: int, meaning: str = "", *, reset: int = 0) -> Word:
    return _described(Word(modbv(reset)[bits:]), meaning)


def below(limit: int, meaning: str = "") -> Word:
    """An index, from 0 to `limit` - 1. One that can only be 0 leaves no trace in the Verilog."""
    return only_if(limit > 1, word(index_bits(limit), meaning))


def signed(bits: int, meaning: str = "", *, reset: int = 0) -> Signed:
    return _described(Signed(modbv(reset, min=-(1 << bits - 1), max=1 << bits - 1)), meaning)


def between(low: int, high: int, meaning: str = "") -> Signed:
    return signed(Format.holding(low, high, signed=True).bits, meaning)


def like(model: S, meaning: str | None = None, *, reset: int | None = None) -> S:
    """A new signal of the same kind and width.

    By default it has the first sentence of the model's meaning: any more is for the model's driver.
    """
    if reset is None:
        reset = int(model) if model.is_fixed else 0
    twin: Sig
    if isinstance(model, Bit):
        twin = bit(reset=bool(reset))
    else:
        twin = (signed if isinstance(model, Signed) else word)(len(model), reset=reset)
    twin.is_fixed = model.is_fixed
    return _described(cast(S, twin), model.meaning.split(". ")[0] if meaning is None else meaning)


def bundle_like(model: B) -> B:
    """A bundle of new signals, each like its counterpart."""
    twin = copy.copy(model)
    for name, member in vars(model).items():
        setattr(twin, name, like(member) if isinstance(member, Sig) else bundle_like(member))
    return twin


def fixed(model: S, value: int = 0) -> S:
    """A constant in the place of a signal. The Verilog has neither it nor the logic it disables."""
    constant = like(model, reset=value)
    constant.is_fixed = True
    return constant


def tied(model: S, value: int) -> S:
    """A constant that a module takes through a port, so that one module serves every value."""
    constant = like(model, reset=value)
    constant.is_tied = True
    return constant


def only_if(present: bool, signal: S) -> S:
    """The signal, or else a fixed zero, for a core that lacks the feature."""
    return signal if present else fixed(signal)


def output(signal: S) -> S:
    """Marks a port of the top module that the core drives."""
    signal.is_output = True
    return signal


def local(signal: S) -> S:
    """A register that synthesis must not merge with its twins, so that it sits near its readers."""
    signal.is_local = True
    return signal


def named_after(base: Sig, suffix: str, signal: S) -> S:
    """For a helper of `base`, which the Verilog then calls by that name and the suffix."""
    signal.named_after, signal.meaning = (base, suffix), ""
    return signal


def signals_in(wires: Wires) -> Iterator[Sig]:
    if isinstance(wires, Sig):
        yield wires
    else:
        for member in vars(wires).values() if isinstance(wires, Bundle) else wires:
            yield from signals_in(member)


def index_bits(limit: int) -> int:
    return max(1, (limit - 1).bit_length())


def _described(signal: S, meaning: str) -> S:
    signal.meaning = meaning
    return signal
