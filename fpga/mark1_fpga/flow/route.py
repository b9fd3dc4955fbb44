"""Places and routes a netlist with nextpnr, and reads its report."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mark1_fpga.flow.targets import Area, Target
from mark1_fpga.flow.timing import CriticalPath, critical_path, signal_near
from mark1_fpga.flow.tools import attempt, call
from mark1_golden import InputError, ToolError

FILES = "--json", "netlist.json", "--report", "report.json"


class DoesNotFitError(InputError):
    """`short_of` names each resource that ran out."""

    def __init__(self, message: str, short_of: list[str]) -> None:
        super().__init__(message)
        self.short_of = short_of


def does_not_fit(target: Target, needs: dict[str, str]) -> DoesNotFitError:
    """`needs` says, by resource, how much the core takes."""
    message = f"the core does not fit the {target.name}: it needs {'; '.join(needs.values())}."
    return DoesNotFitError(message, list(needs))


@dataclass(frozen=True)
class Routed:
    fmax_mhz: float
    area: Area
    critical_path: CriticalPath


def route(target: Target, folder: Path, seed: int, options: list[str]) -> Routed:
    """Reads `netlist.json` in `folder`."""
    tools, files = target.tools, [*FILES]
    if tools.untimed_cells:
        files += ["--sdf", "delays.sdf", "--write", "routed.json"]
    arguments = [*target.device, *files, "--seed", str(seed), "--timing-allow-fail", *options]
    finished = attempt(tools.router, arguments, folder)
    if not finished.ok:
        too_large = None if finished.crashed else _failure(target, finished.output)
        raise too_large or ToolError(f"nextpnr failed:\n{finished.tail()}")
    report = json.loads((folder / "report.json").read_text())
    used = resources_used(target, report)
    area = area_from(target, used, finished.output)
    if any(used[tools.resources[kind]] for kind in tools.untimed_cells):
        path = _corrected_path(target, folder)
        routed = Routed(path.mhz, area, path)
    else:
        fmax = min(clock["achieved"] for clock in report["fmax"].values())
        routed = Routed(fmax, area, _reported_path(report))
    for resource, ns in tools.shortest_periods.items():
        if used[resource] and routed.fmax_mhz * ns > 1000:
            path = CriticalPath(f"the clock of the {resource}", "its next edge", ns, 0)
            routed = Routed(path.mhz, area, path)
    return routed


def pack(target: Target, folder: Path) -> Area:
    """Reads `netlist.json` in `folder`. The core need not fit."""
    log = call(target.tools.router, [*target.device, *FILES, "--pack-only"], folder)
    report = json.loads((folder / "report.json").read_text())
    return area_from(target, resources_used(target, report), log)


def resources_used(target: Target, report: dict[str, Any]) -> Counter[str]:
    names, cells = target.tools.resources, report["utilization"]
    return Counter({names[kind]: cells[kind]["used"] for kind in names.keys() & cells})


def area_from(target: Target, used: Counter[str], log: str) -> Area:
    return Area(*target.tools.luts_and_ffs(used, log), used["DSPs"], used["block RAMs"])


def _failure(target: Target, log: str) -> DoesNotFitError | None:
    usage = [
        (target.tools.resources[kind], int(used), int(available))
        for kind, used, available in re.findall(r"(\w+):\s+(\d+)/\s*(\d+)\s+\d+%", log)
        if kind in target.tools.resources
    ]
    # Placement also fails a little short of a full chip.
    for share in 1.0, 0.8:
        short = {n: f"{used:,} {n}, of {has:,}" for n, used, has in usage if used > share * has}
        if short:
            return does_not_fit(target, short)
    return None


def _corrected_path(target: Target, folder: Path) -> CriticalPath:
    (design,) = json.loads((folder / "routed.json").read_text())["modules"].values()
    corrected = {
        name: target.tools.untimed_cells[cell["type"]](cell["parameters"])
        for name, cell in design["cells"].items()
        if cell["type"] in target.tools.untimed_cells
    }
    return critical_path((folder / "delays.sdf").read_text(), corrected)


def _reported_path(report: dict[str, Any]) -> CriticalPath:
    clocked = [p["path"] for p in report["critical_paths"] if "<async>" not in (p["from"], p["to"])]
    path = max(clocked, key=lambda hops: sum(hop["delay"] for hop in hops))
    routing = sum(hop["delay"] for hop in path if hop["type"] == "routing")
    logic = sum(hop["delay"] for hop in path) - routing
    start, end = (signal_near(hop["to"]["cell"]) for hop in (path[0], path[-1]))
    return CriticalPath(start, end, logic, routing)
