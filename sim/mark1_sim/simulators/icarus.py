"""Icarus Verilog, version 11 or later."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from cocotb_tools import config

from mark1_golden import MissingToolError, ToolError
from mark1_sim.simulators.verilog import BuildError, blames_verilog
from mark1_tools.process import run

OLDEST = 11
ADVICE = (
    "Install it with: sudo apt-get install iverilog (Debian, Ubuntu), sudo dnf install iverilog "
    "(Fedora) or brew install icarus-verilog (macOS). Or use --sim myhdl, which needs no tool."
)


def require() -> None:
    if not (shutil.which("iverilog") and shutil.which("vvp")):
        raise MissingToolError(f"Icarus Verilog is not installed. {ADVICE}")
    answer = run(["iverilog", "-V"], Path("/"))
    version = re.search(r"version (\d+)", answer.output)
    if not version:
        raise ToolError(f"Icarus Verilog cannot start:\n{answer.tail()}\n{ADVICE}")
    if int(version[1]) < OLDEST:
        raise MissingToolError(f"Icarus Verilog {version[1]} is older than {OLDEST}. {ADVICE}")


def build(
    sources: list[str], top: str, folder: Path, waves: bool = False, includes: Sequence[str] = ()
) -> list[str]:
    """Compile the files in `folder`. Returns the command that runs them under cocotb."""
    language = "-g2012" if any(source.endswith(".sv") for source in sources) else "-g2005"
    options = [language, *(f"-I{path}" for path in includes)]
    compiled = run(["iverilog", *options, "-s", top, "-o", "sim.vvp", *sources], folder)
    if not compiled.ok and not blames_verilog(compiled):
        raise ToolError(f"Icarus Verilog failed:\n{compiled.tail()}")
    if not compiled.ok or re.search(r"player.v:.* Port \d+ .* expects", compiled.output):
        raise BuildError(compiled.output)
    (folder / "warnings.log").write_text(compiled.output)
    return ["vvp", "-n", "-m", config.lib_entry("vpi", "icarus"), "sim.vvp"]
