"""Builds a user's module into the bench's harness, runs it, and keeps what it printed."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mark1_golden import InputError, Machine, ToolError
from mark1_hdl import top_ports
from mark1_sim.bench.job import CompileError, Job, Own, PortError, Rtl, Verdict
from mark1_sim.links import TOP, link_for
from mark1_sim.own.front_end import Sources
from mark1_sim.own.misfit import misfit
from mark1_sim.own.module import Module
from mark1_sim.own.ports import declaration, least_ports
from mark1_sim.simulators.choice import backend
from mark1_sim.simulators.verilog import BuildError, simulate
from mark1_tools.templates import environment

ADAPTER = "mark1_adapter"
MISSING_FILE = re.compile(r"Unable to open (.*) for reading|: (.*):0: \$readmem file not found")
GAVE_UP = re.compile("assert|internal error", re.IGNORECASE)
"""Icarus stops in this way at some SystemVerilog that it does not know."""


def run_module(
    job: Job, simulator: str, rtl: Rtl, folder: Path, waves: bool, report: Callable[[int], object]
) -> Verdict:
    sources = Sources(rtl.files, rtl.top, folder)
    module = _fitting_module(job.machine, sources)
    core_ports = {port.name for port in top_ports(job.machine)}
    unknown = tuple(name for name in module.ports if name not in core_ports)
    absent = frozenset(core_ports - module.ports.keys())
    job = replace(job, absent=absent, own=Own(unknown, rtl.drawn))
    (folder / "player.v").write_text(_harness(job.machine, module, unknown))
    command = _build(simulator, sources, folder, waves)
    verdict = simulate(command, simulator, job, folder, waves, report)
    warnings = "".join(log.read_text() for log in folder.glob("warnings.log"))
    printed = sources.with_own_names(warnings + verdict.printed)
    if not verdict.match and (missing := MISSING_FILE.search(printed)):
        raise InputError(
            f"{sources} reads {missing[1] or missing[2]}, and there is no such file "
            "in the working folder or beside the sources"
        )
    if sources.vhdl_files:
        skipped = "the VHDL's delays, reports and assertions (GHDL's synthesis of it was simulated)"
        verdict = replace(verdict, not_checked=(*verdict.not_checked, skipped))
    return replace(verdict, printed=printed.strip("\n"))


def _fitting_module(machine: Machine, sources: Sources) -> Module:
    try:
        module = sources.top_module([port.name for port in least_ports(machine)])
        if explanation := misfit(machine, module):
            raise PortError(explanation)
    except InputError:
        sources.require_syntax()  # the likelier cause
        raise
    return module


def _harness(machine: Machine, module: Module, unknown: tuple[str, ...]) -> str:
    adapter = environment(__package__).get_template("adapter.v.j2")
    ports = top_ports(machine)
    return link_for(machine).harness(machine, ADAPTER) + adapter.render(
        adapter=ADAPTER, module=module, ports=ports, unknown=unknown, declaration=declaration
    )


def _build(simulator: str, sources: Sources, folder: Path, waves: bool) -> list[str]:
    """Returns the command that runs the simulation."""
    files = ["player.v", *sources.names]
    try:
        command: list[str] = backend(simulator).build(files, TOP, folder, waves, sources.includes)
    except ToolError as error:
        gave_up = simulator == "icarus" and GAVE_UP.search(str(error))
        if not (gave_up or isinstance(error, BuildError)):
            raise
        sources.require_syntax()  # slang says more than "syntax error"
        sources.require_modules(str(error))
        if simulator == "icarus" and sources.read_as_systemverilog():
            return _build(simulator, sources, folder, waves)
        raise CompileError(sources.refusal(str(error))) from None
    return command
