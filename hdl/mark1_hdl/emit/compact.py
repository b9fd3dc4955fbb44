"""Lays a small design out to be read at one sitting. What it computes does not change."""

import re
import textwrap

from mark1_hdl.emit.layout import INDENT, WIDTH, commented

_MODULE = re.compile(r"^(module \w+ \(\n)(.*?)\n\);\n\n(.*?\n)\n(?=endmodule)", re.M | re.S)
_DECLARATION = re.compile(
    r"^ +(?P<kind>(?:input  |output )?(?:wire|reg )[^=\n]*?) (?P<name>\w+)[;,]?"
    r"(?: +// (?P<meaning>.*))?$\n?",
    re.M,
)
_COMBINATIONAL = re.compile(r"always @\* (\w+) = ")
_LOADS = r" begin\n((?: +\w+ <= .*;\n)+)"
_BRANCHES = re.compile(rf"^( +)(if .*){_LOADS}\1end (else if .*){_LOADS}\1end\n", re.M)
_INSTANCE = re.compile(r"^( +\w+ \w+ \()\n((?: +\..*\n)+) +\);\n", re.M)
_BETWEEN_INSTANCES = re.compile(r"(?<=\)\);\n)\n(?= +\w+ \w+ \(\.)")


def compact(verilog: str) -> str:
    """Wires are declared where they get their values, and lists run along the line."""
    verilog = _BRANCHES.sub(_as_concatenations, _MODULE.sub(_module, verilog))
    return _BETWEEN_INSTANCES.sub("", _INSTANCE.sub(_along_the_line, verilog))


def _along_the_line(instance: re.Match[str]) -> str:
    return _filled(f"{instance[1]}{' '.join(instance[2].split())});")


def _as_concatenations(branches: re.Match[str]) -> str:
    """Each branch loads all its registers in one statement, if the lines have room."""
    lines = []
    for condition, loads in branches.group(2, 3), branches.group(4, 5):
        registers, values = zip(*re.findall(r"(\w+) <= (.*);", loads), strict=True)
        statement = f"{{{', '.join(registers)}}} <= {{{', '.join(values)}}};"
        lines.append(f"{branches[1]}{condition} {statement}\n")
    return "".join(lines) if max(map(len, lines)) <= WIDTH else branches[0]


def _module(module: re.Match[str]) -> str:
    head, ports, inside = module.groups()
    for name in _COMBINATIONAL.findall(inside):  # A reader needs only one kind of assignment.
        declaration = rf"reg (?=[^=/\n]* {name}\b)"
        ports, inside = (re.sub(declaration, "wire", text, count=1) for text in (ports, inside))
    inside = _COMBINATIONAL.sub(r"assign \1 = ", inside)
    return f"{head}{_listed(ports)}\n);\n{_declared_in_place(inside)}"


def _listed(ports: str) -> str:
    """Neighbouring ports of one kind and meaning share a line."""
    lines: list[tuple[str, str]] = []
    for kind, name, meaning in _DECLARATION.findall(ports):
        code, last_meaning = lines[-1] if lines else ("", "")
        if code.startswith(kind) and meaning == last_meaning and len(code + name) < WIDTH // 2:
            lines[-1] = f"{code} {name},", meaning
        else:
            lines.append((f"{kind} {name},", meaning))
    lines[-1] = lines[-1][0].removesuffix(","), lines[-1][1]
    return commented(lines, INDENT)


def _declared_in_place(inside: str) -> str:
    logic, ahead = _DECLARATION.sub("", inside).lstrip("\n"), ""
    alike: dict[str, list[str]] = {}
    for kind, name, meaning in _DECLARATION.findall(inside):
        comment = f"  // {meaning}" if meaning else ""
        before, assign, after = logic.partition(f"assign {name} = ")
        value, _, after = after.partition(";")
        in_place = f"{kind} {name} = {value};{comment}"
        fits = max(map(len, (INDENT + in_place).splitlines())) <= WIDTH
        if assign and fits and not re.search(rf"\b{name}\b", re.sub("//.*", "", before)):
            logic = before + in_place + after
        elif meaning:
            ahead += f"{INDENT}{kind} {name};{comment}\n"
        else:
            alike.setdefault(kind, []).append(name)
    ahead += "".join(
        _filled(f"{INDENT}{kind} {', '.join(names)};") for kind, names in sorted(alike.items())
    )
    return ahead + logic


def _filled(line: str) -> str:
    return textwrap.fill(line, WIDTH, subsequent_indent=2 * INDENT, break_on_hyphens=False) + "\n"
