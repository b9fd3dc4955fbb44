"""Reads a block's or a process's source. `inspect` would make a conversion half as long again."""

import ast
import linecache
import re
import textwrap
from functools import cache
from itertools import takewhile
from types import CodeType


@cache
def source_text(code: CodeType) -> str:
    """From its first decorator to its last indented line, moved to the left margin."""
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    start = next(n for n, line in enumerate(lines) if line.lstrip().startswith("def ")) + 1
    # Only the parenthesis that closes its parameters is indented no further than the `def`.
    inside = re.compile(rf" {{{lines[start - 1].index('def ')}}}[ )]|\s*$")
    return textwrap.dedent("".join([*lines[:start], *takewhile(inside.match, lines[start:])]))


@cache
def definition_of(code: CodeType) -> ast.FunctionDef:
    (definition,) = ast.parse(source_text(code)).body
    assert isinstance(definition, ast.FunctionDef)
    return definition
