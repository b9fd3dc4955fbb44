"""Static timing analysis of a routed design that has one clock. Delays are in nanoseconds."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import NamedTuple

from mark1_hdl.families.family import CellTiming


@dataclass(frozen=True)
class CriticalPath:
    start: str
    end: str
    logic_ns: float
    routing_ns: float

    @property
    def mhz(self) -> float:
        return 1000 / (self.logic_ns + self.routing_ns)


class Pin(NamedTuple):
    cell: str
    name: str


class Arrival(NamedTuple):
    total: float
    routing: float
    start: str

    def after(self, logic: float, routing: float = 0) -> "Arrival":
        return Arrival(self.total + logic + routing, self.routing + routing, self.start)


_DELAY = r"\([\d.-]+:[\d.-]+:([\d.-]+)\)"
"""SDF's min:typ:max, in picoseconds."""


def critical_path(sdf: str, corrected: Mapping[str, CellTiming]) -> CriticalPath:
    """From nextpnr's SDF file, in which the `corrected` cells' own delays are replaced."""
    sdf = sdf.replace("\\", "")
    cells = _cells(sdf) | dict(corrected)
    fan_in: dict[Pin, dict[Pin, tuple[float, float]]] = defaultdict(dict)
    for *ends, delay in re.findall(rf"INTERCONNECT (\S+)/(\S+) (\S+)/(\S+) {_DELAY}", sdf):
        fan_in[Pin(*ends[2:])][Pin(*ends[:2])] = 0, float(delay) / 1000
    arrivals: dict[Pin, Arrival] = {}
    for cell, timing in cells.items():
        for (source, sink), delay in timing.through.items():
            fan_in[Pin(cell, sink)][Pin(cell, source)] = delay, 0
        for output, delay in timing.clock_to_output.items():
            arrivals[Pin(cell, output)] = Arrival(delay, 0, cell)

    for pin in TopologicalSorter(fan_in).static_order():
        paths = [arrivals[p].after(*delays) for p, delays in fan_in[pin].items() if p in arrivals]
        if paths:
            arrivals[pin] = max(*paths, arrivals.get(pin, paths[0]))
    latest, end = max(
        (arrival.after(cells[pin.cell].setup[pin.name]), pin.cell)
        for pin, arrival in arrivals.items()
        if pin.name in cells[pin.cell].setup
    )
    logic = latest.total - latest.routing
    return CriticalPath(signal_near(latest.start), signal_near(end), logic, latest.routing)


def _cells(sdf: str) -> dict[str, CellTiming]:
    cells = {}
    for text in sdf.split("(INSTANCE ")[1:]:
        timing = cells[text.partition(")\n")[0]] = CellTiming()
        for source, sink, delay in re.findall(rf"IOPATH (\S+) (\S+) {_DELAY}", text):
            if source.endswith("CLK"):
                timing.clock_to_output[sink] = float(delay) / 1000
            else:
                timing.through[source, sink] = float(delay) / 1000
        for pin, delay in re.findall(rf"SETUPHOLD \(posedge (\S+)\) \(.*?\) {_DELAY}", text):
            timing.setup[pin] = float(delay) / 1000
    return cells


def signal_near(cell: str) -> str:
    """Yosys names a cell after a nearby signal, followed by the kinds of cell between them."""
    return re.split(r"_[A-Z]|\$|\.\d", cell.removeprefix("core."))[0]
