"""A core's area and clock after routing, or its area alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from mark1_fpga.flow.harness import TOP, harness
from mark1_fpga.flow.route import Routed, pack, route
from mark1_fpga.flow.targets import Area, Target
from mark1_fpga.flow.tools import yosys
from mark1_hdl import Port
from mark1_tools.scratch import scratch_folder

CONSTRAINT_MHZ = "250"
"""More than any core reaches, so that the router never stops trying."""


def measure(
    verilog: str,
    module: str,
    ports: list[Port],
    target: Target,
    seeds: Sequence[int],
    synthesised: Callable[[], object] = lambda: None,
) -> list[Routed]:
    """One result for each seed."""
    with scratch_folder() as folder:
        own_ffs = _synthesise(verilog, module, ports, target, folder)
        synthesised()
        results = [route(target, folder, seed, ["--freq", CONSTRAINT_MHZ]) for seed in seeds]
    return [replace(r, area=r.area._replace(ffs=r.area.ffs - own_ffs)) for r in results]


def packed_area(verilog: str, module: str, ports: list[Port], target: Target) -> Area:
    """The area that `measure` gives. Packing settles it, so nothing is placed or routed."""
    with scratch_folder() as folder:
        own_ffs = _synthesise(verilog, module, ports, target, folder)
        area = pack(target, folder)
    return area._replace(ffs=area.ffs - own_ffs)


def _synthesise(verilog: str, module: str, ports: list[Port], target: Target, folder: Path) -> int:
    """Writes `netlist.json`, and returns how many flip-flops the harness has. The trace port is
    for benches, and is left unconnected."""
    traces = [port for port in ports if port.name.startswith("trace_")]
    wrapper, own_ffs = harness(module, [p for p in ports if p not in traces and p.name != "clk"])
    (folder / "core.v").write_text(verilog)
    (folder / "harness.v").write_text(wrapper)
    script = [
        "read_verilog core.v harness.v",
        *(f"delete -port {module}/{port.name}" for port in traces),
        # Cells are named after wires. With only registers' names left, a path is readable.
        "proc; rename -hide w:* t:$dff %co:+[Q] w:* %i %d",
        # Otherwise the harness's registers would be merged with the core's, and miscounted.
        f"setattr -mod -set keep_hierarchy 1 {module}",
        f"{target.tools.synthesis} -top {TOP} -json netlist.json",
    ]
    yosys(script, folder)
    return own_ffs
