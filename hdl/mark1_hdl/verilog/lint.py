"""Waivers for Verilator's lint, each around no more than it must cover, and with its reason."""

import ast
import operator

from myhdl import SignalType, concat, intbv

from mark1_hdl.verilog.banners import Comment
from mark1_hdl.verilog.usage import Tree, constant_in

WIDENING = (
    "// MyHDL leaves zero and sign extension to Verilog's own rules, which lose nothing.\n"
    "/* verilator lint_off WIDTHEXPAND */\n"
)
END_OF_WIDENING = "/* verilator lint_on WIDTHEXPAND */\n"

REASONS = {
    "WIDTHTRUNC": "the result is known to fit, or is meant to wrap",
    "CMPCONST": "a bound that these widths cannot pass",
    "UNSIGNED": "a bound of zero",
}

_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def with_waivers(tree: Tree) -> list[Tree]:
    if not isinstance(tree, ast.AST):
        return [tree]
    for node in ast.walk(tree):
        # A case statement with no default draws a warning that the same chain of ifs does not.
        if getattr(node, "isCase", False) and not node.else_:  # type: ignore[attr-defined]
            node.isCase = False  # type: ignore[attr-defined]
    found = {_warning(tree, node) for node in ast.walk(tree)}
    rules = [rule for rule in REASONS if rule in found]
    if not rules:
        return [tree]
    before = "".join(f"/* verilator lint_off {rule} */  // {REASONS[rule]}\n" for rule in rules)
    after = "".join(f"/* verilator lint_on {rule} */\n" for rule in rules)
    return [Comment(before), tree, Comment(f"{after}\n")]


def _warning(tree: Tree, node: ast.AST) -> str | None:
    match node:
        case ast.Assign(targets=[ast.Attribute(value=target) | target], value=value):
            return "WIDTHTRUNC" if _bits(tree, value) > _bits(tree, target) else None
        case ast.Subscript(value=ast.Name(id=name), slice=index) if isinstance(
            tree.symdict.get(name), list
        ):
            needed = max(1, (len(tree.symdict[name]) - 1).bit_length())
            return "WIDTHTRUNC" if _bits(tree, index) > needed else None
        case ast.Compare(left=left, ops=[order], comparators=[right]) if type(order) in _ORDERS:
            bound, holds = constant_in(tree, right), _ORDERS[type(order)]
            if bound is not None and not getattr(left, "signed", False):
                ends = {holds(end, bound) for end in (0, (1 << _bits(tree, left)) - 1)}
                return None if len(ends) > 1 else "CMPCONST" if bound else "UNSIGNED"
    return None


def _bits(tree: Tree, node: ast.expr) -> int:
    """The width that Verilator gives an expression, or a little more."""
    if (value := constant_in(tree, node)) is not None:
        return max(1, abs(value).bit_length() + (abs(value) >= 1 << 30))
    match node:
        case ast.Name(id=name):
            thing = tree.vardict.get(name, tree.symdict.get(name))
            thing = thing[0] if isinstance(thing, list) else thing
            return len(thing) if isinstance(thing, SignalType | intbv) else 1
        case ast.Subscript(value=whole, slice=ast.Slice(lower=high, upper=low)):
            top = (high and constant_in(tree, high)) or _bits(tree, whole)
            return top - ((low and constant_in(tree, low)) or 0)
        case ast.Subscript(value=ast.Name(id=name) as whole) if isinstance(
            tree.symdict.get(name), list
        ):
            return _bits(tree, whole)
        case ast.BinOp(left=left, op=op, right=right):
            sides = [left] if isinstance(op, ast.LShift | ast.RShift) else [left, right]
            signed = getattr(node, "signed", False)
            return max(_bits(tree, s) + (signed and not getattr(s, "signed", False)) for s in sides)
        case ast.IfExp(body=one, orelse=other):
            return max(_bits(tree, one), _bits(tree, other))
        case (
            ast.UnaryOp(op=ast.USub() | ast.Invert(), operand=inner)
            | ast.Call(func=ast.Attribute(value=inner))
        ):
            return _bits(tree, inner)
        case ast.Call(func=ast.Name(id=name), args=parts) if tree.symdict.get(name) is concat:
            return sum(_bits(tree, part) for part in parts)
    return 1
