"""Blocks that only route bits."""

from collections.abc import Sequence

from myhdl import ConcatSignal, Constant, always, always_comb, block, intbv

from mark1_hdl.parts.signals import Logic, Sig


class _Joined(ConcatSignal):  # type: ignore[misc]
    """Converts to one concatenation. MyHDL's assignment for each part makes Icarus quadratic."""

    def toVerilog(self) -> str:  # noqa: N802
        parts = ",\n    ".join(part._name for part in self._args)
        return f"assign {self._name} = {{\n    {parts}\n}};"


@block
def wire(source: Sig, sink: Sig) -> Logic:
    @always_comb
    def connect() -> None:
        sink.next = source

    return connect


@block
def field(whole: Sig, low: int, high: int, part: Sig, signed: bool = False) -> Logic:
    """`part` is the bits of `whole` from `low` up to, and not including, `high`."""

    @always_comb
    def take() -> None:
        part.next = whole[high:low]

    @always_comb
    def take_signed() -> None:
        part.next = whole[high:low].signed()

    return take_signed if signed else take


@block
def unpack(whole: Sig, parts: Sequence[Sig], bits: int, signed: bool = False) -> Logic:
    """Cut `whole` into fields of `bits`. The first part is the lowest."""
    return [field(whole, i * bits, (i + 1) * bits, part, signed) for i, part in enumerate(parts)]


@block
def pack(parts: Sequence[Sig], whole: Sig) -> Logic:
    """Join `parts`, the first in the lowest bits."""
    joined = _Joined(*reversed(parts)) if len(parts) > 1 else parts[0]
    bits = len(whole)

    @always_comb
    def join() -> None:
        whole.next = joined[bits:]

    return wire(joined, whole) if isinstance(joined.val, bool) else join


@block
def zero(clk: Sig, signal: Sig) -> Logic:
    @always(clk.posedge)
    def hold() -> None:
        signal.next = 0

    return hold


@block
def tie(clk: Sig, signals: Sequence[Sig]) -> Logic:
    """Drives signals that have no other driver with zero. Synthesis drops the registers."""
    return [zero(clk, signal) for signal in signals]


def constant(value: int, bits: int) -> Sig:
    """The two's complement bits of `value`. Unsigned, for MyHDL converts a signed one wrongly."""
    return Constant(intbv(value % (1 << bits))[bits:])
