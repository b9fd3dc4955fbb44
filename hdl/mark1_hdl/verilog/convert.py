"""Runs MyHDL's converter."""

import re
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from myhdl import ToVerilogWarning, toVerilog
from myhdl._extractHierarchy import _UserVerilogCode

from mark1_hdl.parts.ram import Memory
from mark1_hdl.parts.signals import Bundle, Logic
from mark1_hdl.verilog.naming import name_hierarchy


class _Banner(_UserVerilogCode):  # type: ignore[misc]
    """A comment line, which the converter writes out where a block's logic begins."""

    name = "banner"

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return f"// {f'---- {self.text} ':-<96}\n\n"


def _add_banners(instance: Logic, path: str = "") -> None:
    """The module is flat, so these mark the blocks, down to but not including general parts."""
    subs, heading = [], None
    for sub in instance.subs:
        if hasattr(sub, "subs") and ".parts." not in sub.func.__module__:
            _add_banners(sub, f"{path} / {sub.name}" if path else sub.name)
            heading = None
        elif heading is None:
            heading = _Banner(path or instance.func.__name__)
            subs.append(heading)
        subs.append(sub)
    instance.subs = subs


def _memories(instance: Logic, prefix: str = "") -> Iterator[tuple[str, Memory]]:
    for name, info in instance.memdict.items():
        if isinstance(info.mem, Memory):
            yield prefix + name, info.mem
    for sub in instance.subs:
        if hasattr(sub, "subs"):
            yield from _memories(sub, f"{prefix}{sub.name}_")


def convert(top: Logic, ports: Bundle, name: str) -> str:
    """The Verilog module `name` for a block instance, with these ports in this order."""
    name_hierarchy(top)
    _add_banners(top)
    top.sigdict = vars(ports) | top.sigdict
    # MyHDL would take the ports from the block's arguments, which cannot vary with the machine.
    top.argdict, top.argnames = vars(ports), list(vars(ports))
    top._inferInterface = lambda: None
    top.__doc__ = ""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("error", ToVerilogWarning)
        warnings.filterwarnings("ignore", "Signal is driven but not read|Port is not used")
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="myhdl")
        toVerilog.name, toVerilog.directory = name, folder
        toVerilog.no_testbench = toVerilog.no_myhdl_header = True
        toVerilog.initial_values = False
        toVerilog(top)
        text = Path(folder, f"{name}.v").read_text()
    for memory_name, memory in _memories(top):
        text = re.sub(
            rf"^(?=reg .* {memory_name} \[)", f"(* {memory.attributes} *) ", text, flags=re.M
        )
    text = re.sub(r"^// $| +$", "", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text).lstrip()
