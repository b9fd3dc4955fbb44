"""Runs MyHDL's converter."""

import ast
import re
import tempfile
import warnings
from pathlib import Path
from typing import Any

from myhdl import ToVerilogWarning, toVerilog
from myhdl.conversion._misc import _kind
from myhdl.conversion._toVerilog import _ToVerilogConvertor

from mark1_hdl.parts.ram import Memory
from mark1_hdl.parts.signals import Bundle, Logic
from mark1_hdl.verilog.banners import Comment, add_banners
from mark1_hdl.verilog.layout import tidy
from mark1_hdl.verilog.lint import END_OF_WIDENING, WIDENING, with_waivers
from mark1_hdl.verilog.naming import name_hierarchy
from mark1_hdl.verilog.quick import quick_elaboration
from mark1_hdl.verilog.usage import prune


def convert(top: Logic, ports: Bundle, name: str) -> str:
    """The Verilog module `name` for a block instance, with these ports in this order."""
    name_hierarchy(top)
    add_banners(top)
    top.sigdict = vars(ports) | top.sigdict
    # MyHDL would take the ports from the block's arguments, which cannot vary with the machine.
    top.argdict, top.argnames = vars(ports), list(vars(ports))
    top._inferInterface = lambda: None
    top.__doc__ = ""

    converter = _Converter()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(), quick_elaboration():
        warnings.simplefilter("error", ToVerilogWarning)
        warnings.filterwarnings("ignore", "Signal is driven but not read|Port is not used")
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="myhdl")
        converter.name, converter.directory = name, folder
        # Any converter reads these from the global one.
        toVerilog.no_testbench = toVerilog.no_myhdl_header = True
        toVerilog.initial_values = False
        converter(top)
        text = Path(folder, f"{name}.v").read_text()

    def with_attributes(declaration: re.Match[str]) -> str:
        return converter.attributes.get(declaration[1], "") + declaration[0]

    text = re.sub(r"^reg .* (\w+) \[0:", with_attributes, text, flags=re.MULTILINE)
    return tidy(f"{WIDENING}{text}\n{END_OF_WIDENING}")


class _Converter(_ToVerilogConvertor):  # type: ignore[misc]
    attributes: dict[str, str]

    def _convert_filter(self, _: Any, top: Any, signals: Any, memories: Any, trees: Any) -> None:
        """MyHDL's hook between analysing a design and writing it."""
        self.attributes = {
            m.name: f"(* {m.mem.attributes} *) " for m in memories if isinstance(m.mem, Memory)
        }
        unread = prune(trees, signals, memories, list(top.argdict.values()))
        # Icarus works an `assign` out bit by bit, but an `always` block a word at a time.
        for tree in filter(_is_assigned_arithmetic, trees):
            tree.kind = _kind.ALWAYS_COMB
            for output in tree.outputs:
                tree.sigdict[output]._driven = "reg"
        trees[:] = [*(part for tree in trees for part in with_waivers(tree)), Comment(unread)]


def _is_assigned_arithmetic(tree: Any) -> bool:
    return (
        getattr(tree, "kind", None) == _kind.SIMPLE_ALWAYS_COMB
        and len(tree.outputs) == 1
        and any(isinstance(node, ast.Add | ast.Sub | ast.Mult) for node in ast.walk(tree))
    )
