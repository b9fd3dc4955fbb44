"""The signals of a generated module, found by the names that its blocks gave them."""

import re
from typing import NamedTuple

from mark1_fpga.tools import ToolError
from mark1_golden import Machine
from mark1_hdl import top_ports

_DECLARATION = re.compile(
    r"^(?:input|output|wire|reg) (signed )?(?:\[(\d+):0\] )?(\w+);", re.MULTILINE
)


class Signal(NamedTuple):
    bits: int
    signed: bool


def layers(machine: Machine) -> dict[str, str]:
    """What stands around the core, from the outside in, and what each calls its inner ports."""
    present = {
        ("bus", "core"): machine.bus != "none",
        ("conditioner", "scaled"): machine.conditioning,
        ("association", "learner"): machine.association,
        ("trainer", "core"): machine.memory,
    }
    return dict(layer for layer, there in present.items() if there)


class Netlist:
    def __init__(self, machine: Machine, verilog: str) -> None:
        self.machine, self.verilog = machine, verilog
        self.ports = {port.name: port.direction for port in top_ports(machine)}
        self.signals: dict[str, Signal] = {}
        for found in _DECLARATION.finditer(verilog):
            self.signals[found[3]] = Signal(int(found[2] or 0) + 1, bool(found[1]))

        # The outermost block gives no prefix, and each block inside it adds its own name.
        self._bundles, path = [""], ""
        for depth, (layer, bundle) in enumerate(layers(machine).items()):
            path += f"with_{layer}_" * bool(depth)
            self._bundles.append(f"{path}{bundle}_")
        self._core = self.ending("units0_total").removesuffix("units0_total")

    def port(self, name: str, depth: int | None = None) -> str:
        """A port behind `depth` layers, or the core's. A layer shares those it leaves alone."""
        bundles = self._bundles if depth is None else self._bundles[: depth + 1]
        return self.known(*(bundle + name for bundle in reversed(bundles)))

    def in_core(self, name: str) -> str:
        return self.known(self._core + name)

    def has(self, name: str) -> bool:
        return self._core + name in self.signals

    def ending(self, ending: str) -> str:
        return self.known(*(name for name in self.signals if name.endswith(ending)), ending)

    def known(self, *names: str) -> str:
        for name in names:
            if name in self.signals:
                return name
        raise ToolError(f"the proofs need the signal {names[0]}, which this Verilog lacks")
