"""Turns a user's VHDL into Verilog with GHDL's synthesis, so that the same bench can check it."""

import re
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from mark1_golden import InputError, MissingToolError, ToolError
from mark1_hdl.emit.identifiers import RESERVED
from mark1_sim.simulators.verilog import BuildError
from mark1_tools.process import Finished, run

OPTIONS = ["-fsynopsys", "-fexplicit", "-frelaxed", "--mb-comments", "--no-formal"]
"""Course work often uses std_logic_arith, and the liberties that vendors' tools allow."""

OPERAND = r"([\w']+)"
REPAIRS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r'(?<![\w(])"([01XZ]{33,})"': lambda bits: f"{len(bits[1])}'b{bits[1]}",
    rf"(\$signed\({OPERAND}\)) >> ": r"\1 >>> ",
    rf"= {OPERAND} ([/%]) {OPERAND}; // s(div|rem)": r"= $signed(\1) \2 $signed(\3);",
    rf"= {OPERAND} % {OPERAND}; // smod": (
        r"= $signed(\1) % $signed(\2)"
        r" + ($signed(\1) % $signed(\2) != 0 && $signed(\1 ^ \2) < 0 ? $signed(\2) : 2'sd0);"
    ),
    r"(\w+) <= std_logic_vector\(abs (.*)\);": r"assign \1 = \2 < 0 ? -\2 : \2;",
    r"(\w+) <= (\S+) when (.*) else (\S+);": r"assign \1 = \3 ? \2 : \4;",
    r"(\w+ = .*;) // \(isignal\)\n  initial\n.*": r"\1\n  initial \1",
}
"""Where GHDL 2.0's Verilog differs from the VHDL: wide constants, arithmetic shifts, signed
division, `mod`, `abs`, `minimum` and `maximum`, and the initial value of a driven signal."""


def require_ghdl(file: Path) -> None:
    if not shutil.which("ghdl"):
        raise MissingToolError(
            f"{file} is VHDL, which is checked through GHDL 2.0 or later. On Debian or Ubuntu: "
            "sudo apt-get install ghdl"
        )


def to_verilog(sources: dict[str, str], mentioned: Collection[str], folder: Path) -> str:
    """`sources` are texts by their names in `folder`. An entity is the top if it alone is
    `mentioned`, by --top or by a wrapper in Verilog. Otherwise GHDL finds the top."""
    code = {name: re.sub("--.*", "", text).lower() for name, text in sources.items()}
    names = [name for name in sources if not _is_test_bench(code[name])] or list(sources)
    for name in names:
        text = _without_keywords(sources[name], "\n".join(code.values()))
        (folder / name).write_text(text, "latin-1")
    entities = re.findall(r"\bentity\s+(\w+)\s+is\b", "\n".join(code.values()))
    named = [entity for entity in entities if entity in mentioned]
    unit = named if len(named) == 1 else []

    def synthesise(standard: str, language: str) -> Finished:
        options = [f"--std={standard}", *OPTIONS, f"--out={language}"]
        return run(["ghdl", "--synth", *options, *names, "-e", *unit], folder)

    refusals = []
    for standard in "08", "93":
        verilog = synthesise(standard, "verilog")
        if verilog.ok and (start := re.search(r"^module ", verilog.output, re.MULTILINE)):
            text = verilog.output[start.start() :]
            return _repaired(_with_defaults(text, synthesise(standard, "vhdl").output))
        refusals.append(verilog)
    if refusals[0].crashed or re.search("GHDL Bug|unknown .*option", refusals[0].output):
        raise ToolError(f"GHDL could not turn the VHDL into Verilog:\n{refusals[0].tail()}")
    if "no top unit" in refusals[0].output:
        raise InputError(
            f"the top entity is not clear. Choose it from {', '.join(entities)} with --top."
        )
    raise BuildError(refusals[0].output)


def _is_test_bench(code: str) -> bool:
    """Whether the file has entities, and none of them has ports."""
    bodies = re.findall(r"(?s)\bentity\s+\w+\s+is\b(.*?)\bend\b", code)
    return bool(bodies) and not any(re.search(r"\bport\b", body) for body in bodies)


def _without_keywords(text: str, code: str) -> str:
    """Renames any signal or port, such as `output`, that `code` declares and Verilog reserves."""
    # Every list is matched whole, so that a long table of constants is scanned only once.
    lists = re.findall(r"(\w+(?:\s*,\s*\w+)*)\s*(:(?!=))?", code)
    declared = " ".join(names for names, colon in lists if colon)
    for name in RESERVED.intersection(re.findall(r"\w+", declared)):
        text = re.sub(rf"(?i)(?<!')\b{name}\b", f"{name}_vhdl", text)
    return text


def _with_defaults(verilog: str, netlist: str) -> str:
    """GHDL 2.0 leaves each `when others` out of its Verilog, but has it in its VHDL `netlist`."""
    defaults = dict(re.findall(r" select (\w+) <=\n(?:.*,\n)* *(.*) when others;", netlist))

    def completed(last_choice: re.Match[str]) -> str:
        target = last_choice[2]
        value = defaults[target]
        if bits := re.fullmatch(r"""["']([01XZ]+)["']""", value):
            value = f"{len(bits[1])}'b{bits[1]}"
        elif bits := re.fullmatch(r"\((\d+) downto 0 => '(.)'\)", value):
            value = f"{{{int(bits[1]) + 1}{{1'b{bits[2]}}}}}"
        elif (port := value.removeprefix("wrap_")) != value and value not in verilog:
            value = re.findall(rf"(?i)\b{port}\b", verilog.rpartition("\nmodule ")[2])[0]
        return f"{last_choice[1]}      default: {target} <= {value};\n    endcase"

    return re.sub(r"(\d+'b[01]+: (\w+) <= .*\n)    endcase", completed, verilog)


def _repaired(verilog: str) -> str:
    for fault, repair in REPAIRS.items():
        verilog = re.sub(fault, repair, verilog)
    return verilog
