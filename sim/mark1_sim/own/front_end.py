"""Reads a user's design with slang, for its top module and that module's ports.

Whether it compiles is left to the simulator, since slang is the stricter of the two.
"""

import codecs
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyslang
from pyslang import ast, parsing, syntax

from mark1_golden import InputError
from mark1_sim.own import vhdl
from mark1_sim.own.data_files import copy_data_files
from mark1_sim.own.module import DeclaredPort, Module
from mark1_sim.simulators.verilog import BuildError

VERILOG, SYSTEMVERILOG = pyslang.LanguageVersion.v1364_2005, pyslang.LanguageVersion.v1800_2017
VHDL_SUFFIXES = (".vhd", ".vhdl")
DATA_SUFFIXES = (".hex", ".mem", ".mif", ".dat", ".bin", ".coe")
MOST_ERROR_LINES = 10


class Sources:
    """The user's files, copied into `folder` under names that every tool can take.

    They are Verilog-2005 if they parse as that and none ends in .sv, and else SystemVerilog.
    What they include or read is looked for in the working folder, and then beside each of them.
    """

    def __init__(self, files: Sequence[Path], top: str | None, folder: Path) -> None:
        self._files, self._top, self._folder = list(dict.fromkeys(files)), top, folder
        self._originals: dict[str, str] = {}
        """What each copy or link is called in messages."""
        self.searched: list[Path] = []
        self._search(Path(), *(file.parent for file in self._files))
        self.vhdl_files = [file for file in self._files if file.suffix.lower() in VHDL_SUFFIXES]
        others = (f for f in self._files if f.suffix.lower() not in VHDL_SUFFIXES + DATA_SUFFIXES)
        self._texts = {file: _read(file) for file in others}
        if self.vhdl_files:
            self._texts[Path(f"GHDL's Verilog for {self.vhdl_files[0]}")] = self._from_vhdl()
        self._parse(SYSTEMVERILOG)
        included = self._included_files()
        self._search(*(file.parent for file in included))
        if repeated := [file for file in self._texts if file.resolve() in included]:
            self._texts = {f: text for f, text in self._texts.items() if f not in repeated}
            self._parse(SYSTEMVERILOG)
        as_systemverilog = len(self._errors)
        if not any(file.suffix == ".sv" for file in self._files):
            self._parse(VERILOG)
            if len(self._errors) > as_systemverilog:
                self._parse(SYSTEMVERILOG)
        self._whole_text = "\n".join([*self._texts.values(), *map(_read, included)])
        copy_data_files(self._whole_text, self.searched, folder)

    def __str__(self) -> str:
        return ", ".join(map(str, self._files))

    @property
    def includes(self) -> list[str]:
        """Links to the folders that are searched."""
        return [f"include_{n}" for n in range(len(self.searched))]

    def top_module(self, wanted: Collection[str]) -> Module:
        """The one that was named, or else found with the help of the `wanted` ports."""
        everything = self._elaborate()
        defined = sorted(definition.name for definition in everything.getDefinitions())
        if not defined:
            raise InputError(f"{self} has no Verilog module")
        name = self._top or self._find_top(everything.getRoot().topInstances, set(wanted))
        if name not in defined:
            raise InputError(f"{self} has no module named {name}, only {', '.join(defined)}")
        alone = self._elaborate(name)
        if not (instances := alone.getRoot().topInstances):
            raise InputError(f"{name} cannot be the top module: give each parameter a default")
        edges = re.findall(r"\b(posedge|negedge)\s+(\w+)", self._whole_text)
        return Module(name, _ports_of(instances[0]), {signal: edge for edge, signal in edges})

    def read_as_systemverilog(self) -> bool:
        """Returns whether that is a change. slang lets some of it pass in Verilog-2005."""
        was_verilog, errors = self._language == VERILOG, len(self._errors)
        self._parse(SYSTEMVERILOG)
        if len(self._errors) > errors:
            self._parse(VERILOG)
            return False
        return was_verilog

    def require_syntax(self) -> None:
        if self._errors:
            report = pyslang.DiagnosticEngine.reportAll(self._manager, self._errors)
            raise InputError(self.refusal(report))

    def require_modules(self, messages: str) -> None:
        """Explains a simulator's `messages` if they are about modules that no file defines."""
        problems = self._elaborate().getSemanticDiagnostics()
        unknown = {each.args[0] for each in problems if each.code == pyslang.Diags.UnknownModule}
        if missing := sorted(unknown & set(re.findall(r"\w+", messages))):
            advice = f"No file defines {', '.join(missing)}. Give --rtl every file of the design."
            raise InputError(f"{self.refusal(messages)}\n{advice}")

    def refusal(self, messages: str) -> str:
        lines = self.with_own_names(messages).strip().splitlines()[:MOST_ERROR_LINES]
        return "\n".join([f"{self} does not compile:", *lines])

    def with_own_names(self, messages: str) -> str:
        """A tool's `messages`, in which the copies get the user's names back."""
        copy = r"(?:[\w./-]*/)?\b(source_\d+\.s?v\b|entity_\d+\.vhd\b|include_\d+/)"
        return re.sub(copy, lambda found: self._originals.get(found[1], found[0]), messages)

    def _search(self, *folders: Path) -> None:
        for each in folders:
            if each.resolve() not in map(Path.resolve, self.searched):
                self.searched.append(each)
                (self._folder / self.includes[-1]).symlink_to(each.absolute())
                self._originals[f"{self.includes[-1]}/"] = f"{each}/"

    def _from_vhdl(self) -> str:
        vhdl.require_ghdl(self.vhdl_files[0])
        copies = {f"entity_{n}.vhd": file for n, file in enumerate(self.vhdl_files)}
        self._originals |= {name: str(file) for name, file in copies.items()}
        texts = {name: _read(file) for name, file in copies.items()}
        copy_data_files("\n".join(texts.values()), self.searched, self._folder)
        mentioned = re.findall(r"\w+", " ".join([self._top or "", *self._texts.values()]).lower())
        try:
            return vhdl.to_verilog(texts, mentioned, self._folder)
        except BuildError as error:
            raise InputError(self.refusal(str(error))) from None

    def _parse(self, language: pyslang.LanguageVersion) -> None:
        # Macros and packages must come before their uses, and a shell lists files by name.
        files = sorted(self._texts, key=lambda file: "endmodule" in self._texts[file])
        suffix = "v" if language == VERILOG else "sv"
        self._language, self.names = language, [f"source_{n}.{suffix}" for n in range(len(files))]
        for name, file in zip(self.names, files, strict=True):
            (self._folder / name).write_text(self._texts[file], "latin-1")
            self._originals[name] = str(file)
        stages: list[Any] = [
            parsing.PreprocessorOptions(),
            parsing.LexerOptions(),
            parsing.ParserOptions(),
        ]
        for options in stages:
            options.languageVersion = language
        self._manager = pyslang.SourceManager()
        stages[0].additionalIncludePaths = [self._folder / link for link in self.includes]
        paths: Any = [str(self._folder / name) for name in self.names]
        self._tree = syntax.SyntaxTree.fromFiles(paths, self._manager, pyslang.Bag(stages))
        self._errors: Any = [each for each in self._tree.diagnostics if each.isError()]

    def _included_files(self) -> list[Path]:
        buffers = (each.buffer.id for each in self._tree.getIncludeDirectives())
        return [Path(self._manager.getFullPath(each)).resolve() for each in buffers if each]

    def _elaborate(self, top: str | None = None) -> Any:
        options = ast.CompilationOptions()
        if top:
            options.topModules = {top}
        compilation = ast.Compilation(pyslang.Bag([options]))
        compilation.addSyntaxTree(self._tree)
        compilation.getRoot()  # while `top` lives: slang does not copy the name
        return compilation

    def _find_top(self, roots: Sequence[Any], wanted: set[str]) -> str:
        """The outermost module that has over half of the ports, or else one that nothing but a
        test bench instantiates."""

        def scores(instances: Iterable[Any]) -> dict[str, int]:
            return {i.definition.name: len(wanted & _ports_of(i).keys()) for i in instances}

        level = roots
        while level and 2 * max(scores(level).values()) <= len(wanted):
            level = [inner for instance in level for inner in _instances_in(instance)]
        candidates = scores(level or _without_benches(roots) or roots)
        best = [name for name, score in candidates.items() if score == max(candidates.values())]
        if len(best) != 1:
            among = f" from {', '.join(sorted(best))}" if best else ""
            raise InputError(f"the top module of {self} is not clear. Choose it{among} with --top.")
        return best[0]


def _read(file: Path) -> str:
    """As Latin-1, which keeps every byte whatever the encoding."""
    return file.read_bytes().removeprefix(codecs.BOM_UTF8).decode("latin-1")


def _instances_in(instance: Any) -> Iterator[Any]:
    return (member for member in instance.body if isinstance(member, ast.InstanceSymbol))


def _without_benches(roots: Sequence[Any]) -> list[Any]:
    """A module with no ports is a test bench. It gives way to what it tests, unless that is a
    part of another module."""
    designs = [
        each for root in roots for each in ([root] if root.body.portList else _instances_in(root))
    ]
    parts = {inner.definition.name for each in designs for inner in _instances_in(each)}
    return [each for each in designs if each.definition.name not in parts]


def _ports_of(instance: Any) -> dict[str, DeclaredPort]:
    return {port.name: _declared(port) for port in instance.body.portList}


def _declared(port: Any) -> DeclaredPort:
    if not isinstance(port, ast.PortSymbol):  # an interface
        return DeclaredPort("inout", 0)
    direction, kind = port.direction.name.lower(), port.type.canonicalType
    if isinstance(kind, ast.FixedSizeUnpackedArrayType):
        element, bounds = kind.elementType, (kind.fixedRange.left, kind.fixedRange.right)
        return DeclaredPort(direction, element.bitWidth, element.isSigned, bounds)
    return DeclaredPort(direction, kind.bitWidth, kind.isSigned)
