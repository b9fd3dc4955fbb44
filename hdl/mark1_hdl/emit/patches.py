"""All that reaches into MyHDL's private parts, which is why its version is pinned."""

import ast
import gc
import inspect
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from traceback import walk_stack
from types import FrameType, SimpleNamespace
from typing import Any, NamedTuple

from myhdl import SignalType, _block, _instance, _intbv, _util
from myhdl._always_comb import _AlwaysComb
from myhdl._extractHierarchy import _memInfoMap
from myhdl.conversion._analyze import _AnalyzeAlwaysDecoVisitor, _FirstPassVisitor
from myhdl.conversion._toVerilog import _ConvertVisitor

from mark1_hdl.emit.source import source_text
from mark1_hdl.parts.signals import Logic


def _stack() -> list[tuple[FrameType, None, None, str]]:
    """MyHDL reads the frame and name of six callers, and `inspect` finds the source of them all."""
    frames = islice(walk_stack(sys._getframe(1)), 6)
    return [(frame, None, None, frame.f_code.co_name) for frame, _ in frames]


def _binary(number: int) -> str:
    """In two's complement. MyHDL's own divides for each digit, which is quadratic in the width."""
    bits = (~number).bit_length() + 1 if number < 0 else number.bit_length()
    return format(number % (1 << bits), f"0{bits}b")


_QUICK_INSPECT = SimpleNamespace(
    **vars(inspect)
    | {
        "stack": _stack,
        "getsource": lambda function: source_text(function.__code__),
        "getsourcelines": lambda function: ([], function.__code__.co_firstlineno),
        "getsourcefile": lambda function: function.__code__.co_filename,
    }
)
_QUICK = [
    *((part, "inspect", _QUICK_INSPECT) for part in (_block, _instance, _util)),
    (_intbv, "bin", _binary),
    (_util, "_dedent", str),  # `source_text` has done so
    # Instances are named afresh later, and MyHDL's search for a free name is quadratic.
    (_block, "_uniqueify_name", str),
]


@contextmanager
def quick_elaboration() -> Iterator[None]:
    """Makes MyHDL define and elaborate blocks several times as fast, by sparing it unused work."""
    with ExitStack() as undo:
        for owner, name, quick in _QUICK:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, quick)
        if gc.isenabled():  # Nearly all that is made here stays alive.
            undo.callback(gc.enable)
            gc.disable()
        yield


def forget_arrays() -> None:
    """MyHDL remembers every list of signals for as long as Python runs."""
    _memInfoMap.clear()


def is_block(part: Logic) -> bool:
    return isinstance(part, _block._Block)


def clock_of(process: Logic) -> SignalType | None:
    return None if isinstance(process, _AlwaysComb) else process.senslist[0].sig


def local_variables(instance: Logic) -> dict[str, Any]:
    """Each part of a block knows the block's variables as they were when that part was made."""
    scopes = sorted((part.callinfo.symdict for part in instance.subs), key=len)
    return dict(scopes[-1]) if scopes else {}


class State(NamedTuple):
    code: int
    name: str
    bits: int


def state_of(item: Any) -> State:
    """Of an item of an `enum`."""
    return State(item._index, item._name, item._nrbits)


def write_statements(
    statements: list[ast.stmt],
    symbols: dict[str, Any],
    assignment: Callable[[ast.Assign], str],
    condition: Callable[[ast.expr], str],
) -> str:
    """Has MyHDL check that the statements can be converted, and then write them.

    `symbols` has what each name in them stands for. The two functions spell their parts.
    """
    no_arguments = ast.arguments([], [], None, [], [], None, [])
    tree: Any = ast.Module([ast.FunctionDef("process", no_arguments, statements, [])], [])
    ast.fix_missing_locations(tree)
    tree.symdict, tree.nonlocaldict, tree.callstack = symbols, {}, []
    tree.name, tree.sourcefile, tree.lineoffset = "process", "a simplified process", 0
    for symbol in symbols.values():
        if isinstance(symbol, list):
            _block._makeMemInfo(symbol)
    _FirstPassVisitor(tree).visit(tree)
    _AnalyzeAlwaysDecoVisitor(tree, ()).visit(tree)
    writer = _Writer(tree, assignment, condition)
    writer.visit_stmt(statements)
    return str(writer.buf.getvalue().lstrip("\n"))


class _Writer(_ConvertVisitor):  # type: ignore[misc]
    def __init__(
        self,
        tree: Any,
        assignment: Callable[[ast.Assign], str],
        condition: Callable[[ast.expr], str],
    ) -> None:
        super().__init__(tree, io.StringIO())
        self._assignment, self._condition = assignment, condition

    def visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign):
            self.write(self._assignment(node).replace("\n", f"\n{self.ind}"))
        elif isinstance(node, ast.expr):
            self.write(self._condition(node))
        else:
            super().visit(node)

    def mapToCase(self, node: Any) -> None:  # noqa: N802
        """Only a state machine is a case statement, and MyHDL would label it with numbers."""
        tests: Sequence[Any] = [test for test, _ in node.tests]
        if isinstance(tests[0].case[1], int) or not node.else_:
            self.mapToIf(node)
            return
        for test in tests:
            test.case = test.case[0], test.comparators[0].id
        super().mapToCase(node)

    def IntRepr(self, label: str, radix: str = "") -> str:  # noqa: N802
        return label
