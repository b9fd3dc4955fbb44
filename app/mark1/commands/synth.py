"""`mark1 synth`: a core's area and clock on an FPGA, after routing."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import click

from mark1.commands import common
from mark1.common.progress import progress
from mark1.common.validation import type_checked
from mark1.data.sources import Data
from mark1.design.prepare import ModelSource, describe
from mark1_fpga.flow.targets import DEFAULT_TARGET, TARGETS, Area

if TYPE_CHECKING:
    from mark1_fpga.flow.timing import CriticalPath

TIMING_FACTS = ("sample", "pipeline", "throughput", "update")


@dataclass(frozen=True, eq=False)
class Synthesis(common.DesignResult):
    KEYS = ("target", "fmax_mhz", "luts", "ffs", "dsps", "brams")

    target: str
    fmax_mhz: float
    luts: int
    ffs: int
    dsps: int
    brams: int
    critical_path: "CriticalPath"

    def to_json(self) -> dict[str, Any]:
        from mark1_hdl import pipeline_of

        machine = self.design.machine
        return super().to_json() | {
            "critical_path": asdict(self.critical_path),
            "delay": machine.delay,
            "lanes": machine.lane_count,
            "pipeline": pipeline_of(machine).stages,
        }

    def summary(self) -> list[tuple[str, str]]:
        from mark1_hdl.header import facts

        path, stated = self.critical_path, facts(self.design.machine)
        return [
            *((key, stated[key]) for key in TIMING_FACTS if key in stated),
            ("part", self.target),
            ("area", str(Area(self.luts, self.ffs, self.dsps, self.brams))),
            ("clock", f"{self.fmax_mhz:.1f} MHz after routing"),
            ("slowest", f"from {path.start}\nto {path.end}\n"
             f"{path.logic_ns:.1f} ns in logic and {path.routing_ns:.1f} ns in routing"),
        ]  # fmt: skip


@type_checked
def synth(
    data: Data | None = None,
    *,
    model: ModelSource | None = None,
    **options: Any,
) -> Synthesis:
    """Synthesise, place and route a core. The keywords are the command line's options."""
    from mark1_fpga.flow.remedies import fitting
    from mark1_fpga.flow.synthesis import measure
    from mark1_hdl import to_verilog, top_ports

    design = describe(data, model=model, **options)
    machine, part = design.machine, TARGETS[design.options.target or DEFAULT_TARGET]
    with fitting(machine, part), progress("synthesising, then routing", 2, "stages") as bar:
        verilog, ports = to_verilog(machine), top_ports(machine)
        (routed,) = measure(verilog, "mark1", ports, part, [1], bar.advance)
    fmax = round(routed.fmax_mhz, 2)
    return Synthesis(design, part.name, fmax, *routed.area, routed.critical_path)


@common.command("synth", "model target bus serial lanes raw_inputs frozen inputs classes as_json")
@click.argument("data", required=False)
@common.design_options
def command(data: str | None, as_json: bool, **options: Any) -> None:
    """Report a core's area and clock on an FPGA."""
    common.show(synth(data, **options), as_json)
