"""Verilator, version 5.036 or later. A build takes seconds, so each is cached."""

import os
import platform
import re
import shutil
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from cocotb_tools import config

from mark1_golden import MissingToolError, ToolError
from mark1_sim.simulators.verilog import BuildError, blames_verilog
from mark1_tools import cache
from mark1_tools.process import run

OLDEST = 5.036
ADVICE = (
    "Get it from conda-forge (micromamba install -c conda-forge verilator) or Homebrew, or run "
    "`make verilator` in a checkout. Or use --sim icarus."
)
PROGRAM = "sim.bin"
"""Not `sim`, which may be a folder of files that a user's design reads."""
OPTIONS = ["--cc", "--exe", "--vpi", "--timing", "-O3", "--prefix", "Vtop", "-o", PROGRAM]
OPTIONS += ["-Wno-fatal", "-Wno-lint", "-Wno-style", "--x-assign", "unique"]
OPTIONS += ["--timescale", "1ns/10ps"]  # for modules that have none, such as the generated core
# Verilator has no X, so registers start at random instead, and a missing reset still shows.
RANDOM_START = ["+verilator+rand+reset+2", "+verilator+seed+1"]
RUNTIME = ("verilated", "verilated_threads", "verilated_timing")
"""These parts of its library are compiled as one, since reading the headers is much of the work."""
UNUSED = ("verilated_dpi",)
"""It serves C functions that a design imports, and none is linked."""
MAKEFILE = """
# conda-forge's build names compilers that it does not bring along.
override CXX = c++
override LINK = c++
override AR = ar
override OPT_FAST = -O2
# At -O1 the library takes half as long again to compile, and a run is about a tenth faster.
override OPT_GLOBAL = -Og
# All paths are relative, so a space in the folder's own does no harm.
override CURDIR = .
# cocotb's main program is compiled as one with the design.
VM_FAST = verilator
include Vtop.mk
"""


def require() -> str:
    """Returns the version's text."""
    if not shutil.which("verilator"):
        raise MissingToolError(f"Verilator is not installed. {ADVICE}")
    text = run(["verilator", "--version"], Path("/")).output
    version = re.search(r"Verilator (\d+\.\d+)", text)
    if not version or float(version[1]) < OLDEST:
        raise MissingToolError(
            f"cocotb needs Verilator {OLDEST} or later, not {text.strip()}. {ADVICE}"
        )
    for tool in "make", "c++":
        if not shutil.which(tool):
            raise MissingToolError(f"Verilator needs {tool}: sudo apt-get install build-essential")
    return text


def build(
    sources: list[str], top: str, folder: Path, waves: bool = False, includes: Sequence[str] = ()
) -> list[str]:
    """Compile the files in `folder`. Returns the command that runs them under cocotb."""
    options = [*OPTIONS, "--trace"] if waves else OPTIONS
    main = Path(shutil.copy(config.share_dir / "lib" / "verilator" / "verilator.cpp", folder))
    # Make cannot cope with spaces in a path, so all that it sees is in this folder. The program
    # finds cocotb's library by the same link, whether it is built now or was cached.
    (folder / "cocotb").unlink(missing_ok=True)
    (folder / "cocotb").symlink_to(config.libs_dir)
    setting = (require(), _compiler(), metadata.version("cocotb"), main.read_bytes(), options)
    options = [*options, *(f"-I{path}" for path in includes)]
    # The preprocessor's output has the text of every included file.
    design = (*setting, top, _verilate([*options, "-E"], sources, folder))
    if not cache.fetch(design, folder / PROGRAM):
        link = ["-LDFLAGS", "-Lcocotb -lcocotbvpi_verilator -Wl,-rpath,cocotb"]
        _verilate([*options, *link, "--Mdir", ".", "--top", top], sources, folder)
        _make(setting, folder)
        cache.store(design, folder / PROGRAM)
    (folder / PROGRAM).chmod(0o700)
    return [f"./{PROGRAM}", *RANDOM_START]


def _compiler() -> tuple[object, ...]:
    flags = [os.environ.get(name) for name in ("CPPFLAGS", "CXXFLAGS", "LDFLAGS")]
    return run(["c++", "--version"], Path("/")).output, platform.machine(), flags, MAKEFILE


def _verilate(options: list[str], sources: list[str], folder: Path) -> str:
    finished = run(["verilator", *options, *sources], folder)
    if finished.ok:
        return finished.output
    if blames_verilog(finished):
        raise BuildError(finished.tail())
    raise ToolError(f"Verilator failed:\n{finished.tail()}")


def _make(setting: tuple[object, ...], folder: Path) -> None:
    """Verilator's own library takes longest to compile, and is the same for every design."""
    library = re.findall(r"^\s+(verilated\w*) \\$", (folder / "Vtop_classes.mk").read_text(), re.M)
    (folder / "runtime.cpp").write_text("".join(f'#include "{name}.cpp"\n' for name in RUNTIME))
    library = ["runtime", *(name for name in library if name not in RUNTIME + UNUSED)]
    missing = [o for o in library if not cache.fetch((*setting, o), folder / f"{o}.o")]
    (folder / "Makefile").write_text(MAKEFILE)
    jobs = max(os.cpu_count() or 1, len(library) + 1)  # so that no file is left to run alone
    made = run(["make", f"-j{jobs}", f"VM_GLOBAL_FAST={' '.join(library)}"], folder)
    if not made.ok:
        raise ToolError(f"the C++ that Verilator wrote could not be compiled:\n{made.tail()}")
    for name in missing:
        cache.store((*setting, name), folder / f"{name}.o")
