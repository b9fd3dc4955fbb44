"""Works out all in a process that is known at elaboration, so that no dead logic is written.

Loops are unrolled, constants are folded and branches that cannot be taken are dropped. In what is
left, each name has a `source`: the signal, array, table or state that it stands for.
"""

import ast
import builtins
import operator
from collections import ChainMap
from collections.abc import Callable, Iterator
from functools import reduce
from types import FunctionType
from typing import Any

from myhdl import SignalType, concat, modbv

from mark1_hdl.emit.bounds import bounds, constant_of, vector_format
from mark1_hdl.emit.source import definition_of
from mark1_hdl.parts.operators import bitwise_or, joined, wrapped
from mark1_hdl.parts.ram import Array
from mark1_hdl.parts.signals import Bit

Constants = Callable[[SignalType], int | None]
"""Gives the value of a signal that never changes."""

_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}


def simplify(function: FunctionType, constants: Constants) -> list[ast.stmt]:
    body = definition_of(function.__code__).body
    return list(_Simplifier(function, constants).statements(body))


def name_for(source: Any) -> ast.Name:
    node = ast.Name("", ast.Load())
    vars(node)["source"] = source
    return node


def assignment(target: ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Attribute(target, "next", ast.Store())], value)


def target_of(statement: ast.Assign) -> ast.expr:
    """A signal, or a word of an array."""
    (target,) = statement.targets
    assert isinstance(target, ast.Attribute)
    return target.value


def branch(test: ast.expr, body: list[ast.stmt], orelse: list[ast.stmt]) -> list[ast.stmt]:
    """An `if`, or as little as is left of one."""
    if (taken := constant_of(test)) is not None:
        return body if taken else orelse
    if body or (orelse and isinstance(orelse[0], ast.If) and len(orelse) == 1):
        return [ast.If(test, body or [ast.Pass()], orelse)]
    return [ast.If(_negation(test), orelse, [])] if orelse else []


class _Simplifier:
    def __init__(self, function: FunctionType, constants: Constants) -> None:
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        closure = {name: cell.cell_contents for name, cell in cells}
        self._scope = ChainMap({}, closure, function.__globals__, vars(builtins))
        self._constants, self._function = constants, function

    def statements(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        for statement in body:
            match statement:
                case ast.Expr(ast.Constant()):
                    pass  # the docstring
                case ast.For(target=ast.Name(name), iter=values, body=loop):
                    for each in self._evaluate(values):
                        self._scope[name] = each
                        yield from self.statements(loop)
                case ast.If():
                    yield from self._if(statement)
                case ast.Assign([ast.Attribute(target, "next")], value):
                    place = self._evaluate(target)
                    if not getattr(place, "is_fixed", False):
                        place = place if isinstance(place, ast.expr) else name_for(place)
                        yield assignment(place, self._expression(value))
                case _:
                    raise self._unsupported(statement)

    def _if(self, statement: ast.If) -> list[ast.stmt]:
        test = self._expression(statement.test)
        taken = constant_of(test)
        body = [] if taken == 0 else list(self.statements(statement.body))
        return branch(test, body, [] if taken else list(self.statements(statement.orelse)))

    def _expression(self, node: ast.expr) -> ast.expr:
        return self._as_node(self._evaluate(node))

    def _as_node(self, value: Any) -> ast.expr:
        if isinstance(value, ast.expr):
            return value
        if isinstance(value, SignalType) and (known := self._constants(value)) is not None:
            return _constant(bool(known) if isinstance(value, Bit) else known, len(value))
        return ast.Constant(value) if isinstance(value, int) else name_for(value)

    def _evaluate(self, node: ast.expr) -> Any:
        """A Python object where the node has no logic in it, and else the simplified node."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._scope[name]
            case ast.Attribute(owner, name):
                return getattr(self._evaluate(owner), name)
            case ast.Subscript(whole, place):
                return self._subscript(self._evaluate(whole), place)
            case ast.Call(ast.Attribute(vector, "signed")):
                return _unwrap(_reinterpreted(self._expression(vector)))
            case ast.Call(function, arguments):
                return self._call(self._evaluate(function), list(map(self._evaluate, arguments)))
        return _unwrap(self._operation(node))

    def _operation(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return _binary(self._expression(left), op, self._expression(right))
            case ast.BoolOp(logic, values):
                return _logical(logic, [self._expression(value) for value in values])
            case ast.UnaryOp(ast.Not(), operand):
                return _negation(self._expression(operand))
            case ast.UnaryOp(sign, operand):
                value = self._expression(operand)
                if (known := constant_of(value)) is None:
                    return ast.UnaryOp(sign, value)
                return ast.Constant(~known if isinstance(sign, ast.Invert) else -known)
            case ast.Compare(left, [order], [right]):
                return _comparison(self._expression(left), order, self._expression(right))
            case ast.IfExp(test, one, other):
                condition = self._expression(test)
                if (taken := constant_of(condition)) is not None:
                    return self._expression(one if taken else other)
                choice = ast.IfExp(condition, self._expression(one), self._expression(other))
                vars(choice)["obj"] = -1  # Any integer: MyHDL reads its type, and never sets it.
                return _folded(choice)
        raise self._unsupported(node)

    def _subscript(self, whole: Any, place: ast.expr) -> Any:
        if isinstance(place, ast.Slice):
            low = self._evaluate(place.upper) if place.upper else 0
            return _bits(self._as_node(whole), self._evaluate(place.lower or place), low)
        index = self._expression(place)
        if (known := constant_of(index)) is None or isinstance(whole, Array):
            return _folded(ast.Subscript(name_for(whole), index, ast.Load()))
        if not isinstance(whole, SignalType):
            return whole[known]
        if (value := self._constants(whole)) is not None:
            return bool(value >> known & 1)
        return ast.Subscript(name_for(whole), index, ast.Load())

    def _call(self, function: Any, arguments: list[Any]) -> Any:
        if function is wrapped:
            value = self._as_node(arguments[0])
            vars(value)["wraps"] = True
            return value
        if function in (concat, joined):
            parts = arguments if function is concat else reversed(arguments[0])
            return _concatenation([self._as_node(part) for part in parts])
        if function is any:
            return _logical(ast.Or(), [self._as_node(flag) for flag in arguments[0]])
        if function in (sum, bitwise_or):
            terms = [self._as_node(term) for term in [*(arguments[1:] or [0]), *arguments[0]]]
            if function is sum:
                return _total(terms)
            return reduce(lambda a, b: _binary(a, ast.BitOr(), b), terms)
        return function(*arguments)

    def _unsupported(self, node: ast.AST) -> Exception:
        where = self._function.__qualname__
        return NotImplementedError(f"{where}: this cannot be converted: {ast.unparse(node)}")


def _unwrap(node: ast.expr) -> Any:
    return node.value if isinstance(node, ast.Constant) else node


def _constant(value: int, bits: int) -> ast.Constant:
    """One that has a width, as a part of a concatenation must."""
    node = ast.Constant(value)
    vars(node)["bits"] = bits
    return node


def _folded(node: ast.expr) -> ast.expr:
    low, high = bounds(node)
    return ast.Constant(low) if low == high else node


def _bits(vector: ast.expr, high: int, low: int) -> ast.expr:
    if (known := constant_of(vector)) is not None:
        return _constant((known >> low) % (1 << high - low), high - low)
    return ast.Subscript(vector, ast.Slice(ast.Constant(high), ast.Constant(low)), ast.Load())


def _concatenation(parts: list[ast.expr]) -> ast.expr:
    values = [constant_of(part) for part in parts]
    if None in values:
        # MyHDL takes a number here only as a vector, which has a width.
        sized = [
            name_for(modbv(value)[vector_format(part).bits :]) if type(value) is int else part
            for part, value in zip(parts, values, strict=True)
        ]
        return ast.Call(name_for(concat), sized, [])
    joined = width = 0
    for part, value in zip(parts, values, strict=True):
        bits = vector_format(part).bits
        joined, width = joined << bits | (value or 0) % (1 << bits), width + bits
    return _constant(joined, width)


def _reinterpreted(vector: ast.expr) -> ast.expr:
    if (known := constant_of(vector)) is None:
        return ast.Call(ast.Attribute(vector, "signed", ast.Load()), [], [])
    half = 1 << vector_format(vector).bits - 1
    return ast.Constant((known + half) % (2 * half) - half)


def _binary(left: ast.expr, op: ast.operator, right: ast.expr) -> ast.expr:
    a, b = constant_of(left), constant_of(right)
    if a is not None and b is not None:
        return ast.Constant(_ARITHMETIC[type(op)](a, b))
    if b == 0 and not isinstance(op, ast.Mult | ast.BitAnd):
        return left
    if b == 1 and isinstance(op, ast.Mult):
        return left
    if a == 0 and isinstance(op, ast.Add | ast.BitOr | ast.BitXor):
        return right
    if b is not None and b < 0 and isinstance(op, ast.Add):
        return _binary(left, ast.Sub(), ast.Constant(-b))
    return _folded(ast.BinOp(left, op, right))


def _total(terms: list[ast.expr]) -> ast.expr:
    """By halves, since a chain of a thousand terms would be too deep for Python to walk."""
    half = len(terms) // 2
    return _binary(_total(terms[:half]), ast.Add(), _total(terms[half:])) if half else terms[0]


def _logical(logic: ast.boolop, values: list[ast.expr]) -> ast.expr:
    decisive = isinstance(logic, ast.Or)
    known = [bool(value) for value in map(constant_of, values) if value is not None]
    rest = [value for value in values if constant_of(value) is None]
    if decisive in known or not rest:
        return ast.Constant(decisive if decisive in known else not decisive)
    return ast.BoolOp(logic, rest) if rest[1:] else rest[0]


def _negation(value: ast.expr) -> ast.expr:
    match value:
        case ast.Constant(known):
            return ast.Constant(not known)
        case ast.UnaryOp(ast.Not(), inner):
            return inner
    return ast.UnaryOp(ast.Not(), value)


def _comparison(left: ast.expr, order: ast.cmpop, right: ast.expr) -> ast.expr:
    node = ast.Compare(left, [order], [right])
    known = constant_of(_folded(node))
    return node if known is None else ast.Constant(bool(known))
