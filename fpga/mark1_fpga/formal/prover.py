"""Checks each of a machine's properties, and says exactly how far it got."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial

from mark1_fpga.formal.checker import Checker
from mark1_fpga.formal.claims import Check, Property
from mark1_fpga.formal.equivalence import COMPARING, one_clock
from mark1_fpga.formal.harness import harness
from mark1_fpga.formal.properties import layers, properties
from mark1_golden import Machine
from mark1_hdl import converted, pipeline_of
from mark1_hdl.emit.convert import Converted
from mark1_tools.process import OutOfTimeError
from mark1_tools.scratch import scratch_folder

SCALE_MODEL = "a scale model, not this core"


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
    def is_on_a_model(self) -> bool:
        return self.scope.startswith(SCALE_MODEL)

    @property
    def ok(self) -> bool:
        return self.outcome not in (Outcome.FAILED, Outcome.TIMED_OUT)


def findings(
    machine: Machine,
    timeout: float,
    *,
    only: Collection[str] | None = None,
    edit: Callable[[str], str] = lambda verilog: verilog,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Finding]:
    """`timeout` is in seconds, for each property. `edit` may plant a fault in the Verilog."""
    wanted = [p for p in properties(machine) if only is None or p.name in only]
    found: list[Finding] = []
    with scratch_folder() as folder:
        prover = _Prover(machine, Checker(folder), edit)
        for claim in wanted:
            progress(len(found), len(wanted))
            found.append(prover.settle(claim, timeout))
    return found


class _Prover:
    def __init__(self, machine: Machine, checker: Checker, edit: Callable[[str], str]):
        self._machine, self._checker, self._edit = machine, checker, edit
        self._design = cache(self._convert)
        # One template may serve several properties.
        self._fault = cache(self._find_fault)

    def settle(self, claim: Property, timeout: float) -> Finding:
        finding = partial(Finding, claim.name, claim.claim)
        if claim.absent:
            return finding(Outcome.NOT_APPLICABLE, "", claim.absent)
        if not claim.checks:
            return finding(Outcome.NOT_CHECKED, "", "mark1 verify simulates this")
        for check in claim.checks:
            self._design(check.machine)  # converting is no proof's time
            self._checker.allow(timeout / len(claim.checks))
            scope = self._scope(claim, check)
            try:
                fault = self._run(check)
            except OutOfTimeError:
                continue
            if fault:
                return finding(Outcome.FAILED, scope, fault)
            if check.depth:
                detail = f"no proof in time: checked for {check.depth} clocks from reset"
                return finding(Outcome.BOUNDED, scope, detail, check.depth)
            return finding(Outcome.PROVED, scope)
        detail = f"no answer in {timeout:g} s; --timeout allows more"
        return finding(Outcome.TIMED_OUT, scope, detail)

    def _convert(self, machine: Machine) -> Converted:
        design = converted(machine)
        return replace(design, verilog=self._edit(design.verilog))

    def _run(self, check: Check) -> str:
        for template in check.templates:
            depth = check.depth if template == check.templates[-1] else None
            if fault := self._fault(check.machine, template, depth):
                return fault
        return ""

    def _find_fault(self, machine: Machine, template: str, depth: int | None) -> str:
        checker, reference = self._checker, one_clock(machine) if template in COMPARING else None
        wrapped = harness(machine, self._design(machine), template, reference)
        checker.load(wrapped)
        if broken := checker.search(depth) if depth else checker.prove(wrapped.induction):
            return f"{broken.assertion} is false in clock {broken.clock}"
        return "" if checker.cover(depth) else f"the cover of {template} is never reached"

    def _scope(self, claim: Property, check: Check) -> str:
        if (model := check.machine) != self._machine:
            return f"{SCALE_MODEL}: " + (
                check.scale
                or f"inputs {model.inputs}, lanes {model.lane_count}, "
                f"stages {pipeline_of(model).stages}, {model.input_format.bits}-bit inputs, "
                f"{model.weight_format.bits}-bit weights"
            )
        around = " and ".join(layers(model))
        is_inside = around and claim.of_the_core
        return claim.scope or (f"the core inside the {around}" if is_inside else "")
