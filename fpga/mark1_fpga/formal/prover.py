"""Checks each of a machine's properties, and says exactly how far it got."""

import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from mark1_fpga.formal.checker import Checker, OutOfTimeError
from mark1_fpga.formal.harness import harness
from mark1_fpga.formal.netlist import Netlist, layers
from mark1_fpga.formal.properties import INDUCTIVE, STATELESS, Property, properties, unit_scopes
from mark1_golden import Machine
from mark1_hdl import Schedule, to_verilog


class Outcome(StrEnum):
    PROVED = "proved"
    BOUNDED = "bounded"
    FAILED = "failed"
    TIMED_OUT = "timed out"
    NOT_APPLICABLE = "does not apply"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True)
class Finding:
    name: str
    claim: str
    outcome: Outcome
    scope: str
    """What was examined, if it was less than the whole module."""
    detail: str = ""
    depth: int | None = None
    """Clocks from reset that a bounded check covered."""

    @property
    def ok(self) -> bool:
        return self.outcome not in (Outcome.FAILED, Outcome.TIMED_OUT)


def findings(
    machine: Machine,
    timeout: float,
    *,
    only: Collection[str] | None = None,
    source: Callable[[Machine], str] = to_verilog,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Finding]:
    """`timeout` is in seconds, for each property. `source` gives the Verilog to examine."""
    wanted = [p for p in properties(machine) if only is None or p.name in only]
    netlist_of = cache(lambda examined: Netlist(examined, source(examined)))
    found: list[Finding] = []
    held: set[tuple[Netlist, str]] = set()
    with tempfile.TemporaryDirectory(prefix="mark1-prove-") as folder:
        checker = Checker(Path(folder), timeout)
        for claim in wanted:
            progress(len(found), len(wanted))
            if claim.absent:
                outcome, scope, detail = Outcome.NOT_APPLICABLE, "", claim.absent
            elif not claim.templates:
                outcome, scope, detail = Outcome.NOT_CHECKED, "", "mark1 verify simulates this"
            else:
                outcome, detail = _check(claim, netlist_of(claim.model or machine), checker, held)
                scope = _scope(claim, machine)
            depth = claim.depth if outcome is Outcome.BOUNDED else None
            found.append(Finding(claim.name, claim.claim, outcome, scope, detail, depth))
    return found


def _check(
    claim: Property, netlist: Netlist, checker: Checker, held: set[tuple[Netlist, str]]
) -> tuple[Outcome, str]:
    """`held` gathers the templates that are done, since one may serve two properties."""
    units = unit_scopes(netlist.machine)
    checker.start_the_clock()
    try:
        for template in claim.templates:
            if (netlist, template) in held:
                continue
            checker.load(harness(netlist, template, units=units, **claim.values))
            depth = None if template in STATELESS else claim.depth
            if broken := checker.search(depth) if depth else checker.prove(template in INDUCTIVE):
                return Outcome.FAILED, f"{broken.assertion} is false in clock {broken.clock}"
            if not checker.cover(depth):
                return Outcome.FAILED, f"the cover of {template} is never reached"
            held.add((netlist, template))
    except OutOfTimeError:
        return Outcome.TIMED_OUT, f"no answer in {checker.seconds:g} s; --timeout allows more"
    if claim.depth:
        return Outcome.BOUNDED, f"no proof: checked for {claim.depth} clocks from reset"
    return Outcome.PROVED, ""


def _scope(claim: Property, machine: Machine) -> str:
    if model := claim.model:
        return (
            f"a scale model, not this core: inputs {model.inputs}, lanes {model.lane_count}, "
            f"stages {Schedule.of(model).pipeline}, {model.weight_format.bits}-bit weights"
        )
    if claim.name != "axi" and layers(machine):
        return f"the core inside the {' and '.join(layers(machine))}"
    return ""
