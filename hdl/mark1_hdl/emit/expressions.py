"""Spells expressions so that Verilog gives what Python does: the exact result, then its low bits.

Verilog's own rules would drop a sign where signed meets unsigned, and cut a sum to its operands'
width. So each operand is extended in the text, by its own sign, to the width that is needed.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from myhdl import SignalType, intbv

from mark1_golden import Format
from mark1_hdl.emit.bounds import bounds, constant_of, source_of, unsigned_bits, vector_format
from mark1_hdl.emit.simplify import target_of
from mark1_hdl.parts.signals import Bit, Signed, Word, index_bits

OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.LShift: "<<",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.And: "&&",
    ast.Or: "||",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
LARGEST_DECIMAL = 1 << 16


class Text(NamedTuple):
    text: str
    operator: str = ""
    """The outermost one, if the text may need parentheses."""
    signed: bool = False

    def within(self, *needless: str) -> str:
        """In parentheses, unless its operator is one of these."""
        return f"({self.text})" if self.operator and self.operator not in needless else self.text


@dataclass(frozen=True)
class Piece:
    """A run of bits: part of a signal, a constant, or else any `text`."""

    bits: int
    signal: Any = None
    low: int = 0
    value: int | None = None
    text: str = ""

    def part(self, low: int, bits: int) -> "Piece":
        if self.value is not None:
            return Piece(bits, value=(self.value >> low) % (1 << bits))
        if self.signal is None and bits != self.bits:
            raise NotImplementedError(f"give {self.text} a signal, so that its bits can be named")
        return replace(self, bits=bits, low=self.low + low)


def literal(value: int, bits: int, signed: bool = False) -> str:
    base = "'s" if signed else "'"
    if bits == 1:
        return f"1{base}b{value & 1}"
    if not -(1 << bits - 1) <= value < 1 << bits:
        value %= 1 << bits
    digits = f"d{abs(value)}" if abs(value) < LARGEST_DECIMAL else f"h{abs(value):x}"
    return f"{'-' if value < 0 else ''}{bits}{base}{digits}"


class Speller:
    """For one module. `read` gathers a mask of the bits that it has read under each name."""

    def __init__(self, names: dict[int, str]) -> None:
        self._names = names
        self.read: dict[str, int] = defaultdict(int)

    def assignment(self, statement: ast.Assign, arrow: str) -> str:
        target, value = target_of(statement), statement.value
        place = self._word(target) if isinstance(target, ast.Subscript) else self._name(target)
        bits = vector_format(target).bits
        if not isinstance(table := source_of(value), tuple):
            return f"{place} {arrow} {self.value(value, bits, whole=True).text};"
        assert isinstance(value, ast.Subscript)
        width = vector_format(value.slice).bits
        ((usual, _),) = Counter(table).most_common(1)
        rows = [(literal(i, width), entry) for i, entry in enumerate(table) if entry != usual]
        cases = (
            f"    {i}: {place} {arrow} {literal(v, bits)};\n"
            for i, v in [*rows, ("default", usual)]
        )
        kind = getattr(source_of(target), "rom_style", None)
        style = f'(* rom_style = "{kind}" *) ' if kind else ""
        return f"{style}case ({self.value(value.slice, width).text})\n{''.join(cases)}endcase"

    def condition(self, node: ast.expr) -> Text:
        match node:
            case ast.BoolOp(logic, values):
                symbol = OPERATORS[type(logic)]
                terms = (self.condition(v).within(symbol, "compare") for v in values)
                return Text(f" {symbol} ".join(terms), symbol)
            case ast.UnaryOp(ast.Not(), operand):
                return Text(f"!{self.condition(operand).within()}")
            case ast.Compare(left, [order], [right]):
                return self._comparison(left, OPERATORS[type(order)], right)
            case ast.Name() if not isinstance(source_of(node), Word | Signed):
                return Text(self._name(node, read=True))
        if bounds(node) == (0, 1):
            return self.value(node, 1, wraps=True)
        return self._comparison(node, "!=", ast.Constant(0))

    def value(self, node: ast.expr, bits: int, wraps: bool = False, whole: bool = False) -> Text:
        """Exactly `bits` wide. An operand that is wider is cut only if it `wraps`.

        `whole` says that no other operator will be applied to the text.
        """
        wraps |= "wraps" in vars(node)
        if (known := constant_of(node)) is not None:
            return Text(literal(known, bits), "-" if known < 0 else "")
        if (vector := self._vector(node)) is not None:
            return self._resized(*vector, bits, wraps, whole)
        match node:
            case ast.IfExp(test, one, other):
                bare = whole and _only_carries(one, bits) and _only_carries(other, bits)
                choices = (self.value(each, bits, wraps, bare) for each in (one, other))
                first = next(choices).within("-", "+" if bare else "")
                second = next(choices).within("?", "-")
                return Text(f"{self.condition(test).within()} ? {first} : {second}", "?")
            case ast.UnaryOp(ast.Invert(), operand) if 0 < (own := unsigned_bits(operand)) < bits:
                return Text(f"{{{literal(0, bits - own)}, {self.value(node, own).text}}}")
            case ast.UnaryOp(sign, operand):
                symbol = "-" if isinstance(sign, ast.USub) else "~"
                return Text(symbol + self.value(operand, bits, wraps).within())
            case ast.BinOp(left, op, right) if whole and _only_carries(node, bits):
                a, b = (self.value(side, bits - 1) for side in (left, right))
                return Text(f"{a.text} {OPERATORS[type(op)]} {b.text}", OPERATORS[type(op)])
            case ast.BinOp(left, ast.Mult(), right) if whole:
                return self._product(left, right)
            case ast.BinOp(left, ast.RShift(), right) if whole and isinstance(left, ast.Name):
                symbol = ">>>" if vector_format(left).signed else ">>"
                amount = self.value(right, Format.holding(*bounds(right)).bits).within()
                return Text(f"{self._name(left, read=True)} {symbol} {amount}", symbol)
            case ast.BinOp(left, ast.LShift(), ast.Constant(by)):
                return Text(f"{self.value(left, bits, wraps).within()} << {by!r}", "<<")
            case ast.BinOp(left, op, right) if not isinstance(op, ast.RShift | ast.LShift):
                symbol = OPERATORS[type(op)]
                a, b = self.value(left, bits, wraps), self.value(right, bits, wraps)
                second = b.within("+") if symbol == "+" else b.within()
                return Text(f"{a.within(symbol)} {symbol} {second}", symbol)
        raise NotImplementedError(f"this shift needs a signal of its own: {ast.unparse(node)}")

    def _product(self, left: ast.expr, right: ast.expr) -> Text:
        """The operands keep their widths, so that synthesis sees the multiplier's true size."""
        signed = min(bounds(left) + bounds(right)) < 0
        a, b = (self._operand(n, Format.holding(*bounds(n), signed=signed)) for n in (left, right))
        return Text(f"{a} * {b}", "*")

    def _comparison(self, left: ast.expr, symbol: str, right: ast.expr) -> Text:
        ends = bounds(left) + bounds(right)
        form = Format.holding(min(ends), max(ends))
        if symbol not in ("==", "!="):
            a, b = self._operand(left, form), self._operand(right, form)
        elif form == Format(1, signed=False) and (known := constant_of(right)) is not None:
            only = self.value(left, 1, wraps=True)
            return only if known == (symbol == "==") else Text(f"!{only.within()}")
        else:
            a, b = (self.value(side, form.bits, wraps=True).within("-") for side in (left, right))
        return Text(f"{a} {symbol} {b}", "compare")

    def _operand(self, node: ast.expr, form: Format) -> str:
        """In a format that holds its every value, where the sign matters."""
        if (known := constant_of(node)) is not None:
            return literal(known, form.bits, form.signed)
        text = self.value(node, form.bits, wraps=True)
        return f"$signed({text.text})" if form.signed and not text.signed else text.within()

    def _vector(self, node: ast.expr) -> tuple[list[Piece], bool] | None:
        """Its pieces from the lowest, and whether it is signed, if it is only wiring or a truth."""
        source = source_of(node)
        match node:
            case ast.Constant(int(value)):
                bits = vector_format(node).bits
                return [Piece(bits, value=value % (1 << bits))], False
            case ast.Name() if isinstance(source, SignalType):
                return [Piece(len(source), source)], isinstance(source, Signed)
            case ast.Name() if isinstance(source, intbv):
                return [Piece(len(source), value=int(source))], False
            case ast.Name():
                return [Piece(vector_format(node).bits, text=self._name(node))], False
            case ast.Subscript() if isinstance(source, list):
                form = vector_format(node)
                return [Piece(form.bits, text=self._word(node))], form.signed
            case ast.Subscript(
                slice=ast.Slice(upper=ast.Constant(int(low))) | ast.Constant(int(low))
            ):
                return [Piece(vector_format(node).bits, source, low)], False
            case ast.Call(ast.Attribute(inner)):  # .signed()
                return self._pieces(inner), True
            case ast.Call(args=parts):
                return [piece for part in reversed(parts) for piece in self._pieces(part)], False
            case ast.BinOp(left, ast.LShift(), ast.Constant(int(by))) if own := self._vector(left):
                return [Piece(by, value=0), *own[0]], own[1]
            case ast.BinOp(left, ast.RShift(), ast.Constant(int(by))) if own := self._vector(left):
                width = _width(own[0])
                return list(_cut(own[0], min(by, width - 1), width)), own[1]
            case ast.BoolOp() | ast.Compare() | ast.UnaryOp(ast.Not()):
                truth = self.condition(node)
                return [Piece(1, text=truth.within())], False
        return None

    def _pieces(self, node: ast.expr) -> list[Piece]:
        if (vector := self._vector(node)) is None:
            raise NotImplementedError(f"{ast.unparse(node)} has no width to concatenate")
        return vector[0]

    def _resized(
        self, pieces: list[Piece], signed: bool, bits: int, wraps: bool, whole: bool
    ) -> Text:
        spare = bits - _width(pieces)
        if spare < 0 and wraps:
            pieces = list(_cut(pieces, 0, bits))
        texts = [self._spell(piece) for piece in pieces]
        if spare > 0 and signed:
            sign = self._spell(pieces[-1].part(pieces[-1].bits - 1, 1))
            texts.append(sign if spare == 1 else f"{{{spare}{{{sign}}}}}")
        elif spare > 0:
            texts.append(literal(0, spare))
        if texts[1:]:
            return Text(f"{{{', '.join(reversed(texts))}}}")
        (only,), (text,) = pieces, texts
        if whole and only.text.startswith("("):
            return Text(text[1:-1])
        return Text(text, signed=isinstance(only.signal, Signed) and only.bits == len(only.signal))

    def _spell(self, piece: Piece) -> str:
        if piece.value is not None:
            return literal(piece.value, piece.bits)
        if piece.signal is None:
            return piece.text
        name = self._names[id(piece.signal)]
        self.read[name] |= (1 << piece.bits) - 1 << piece.low
        return bits_of(name, piece.signal, piece.low, piece.bits)

    def _name(self, node: ast.expr, read: bool = False) -> str:
        name = self._names[id(source_of(node))]
        if read:
            self.read[name] = -1
        return name

    def _word(self, node: ast.Subscript) -> str:
        index = constant_of(node.slice)
        address = self.value(node.slice, index_bits(len(source_of(node))), whole=True).text
        return f"{self._name(node)}[{address if index is None else index}]"


def bits_of(name: str, signal: Any, low: int, bits: int) -> str:
    if bits == len(signal) or isinstance(signal, Bit):
        return name
    return f"{name}[{low}]" if bits == 1 else f"{name}[{low + bits - 1}:{low}]"


def _only_carries(node: ast.expr, bits: int) -> bool:
    """Two signed signals' sum or difference, one bit wider. Verilog extends those correctly."""
    match node:
        case ast.BinOp(ast.Name() as left, ast.Add() | ast.Sub(), ast.Name() as right):
            return bits > 1 and vector_format(left) == vector_format(right) == Format(bits - 1)
    return False


def _width(pieces: list[Piece]) -> int:
    return sum(piece.bits for piece in pieces)


def _cut(pieces: list[Piece], low: int, high: int) -> Iterator[Piece]:
    start = 0
    for piece in pieces:
        first, end = max(low - start, 0), min(high - start, piece.bits)
        if first < end:
            yield piece.part(first, end - first)
        start += piece.bits
