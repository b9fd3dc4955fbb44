"""The description of a board."""

from dataclasses import dataclass, field

from mark1_fpga.flow.targets import Target
from mark1_golden import InputError
from mark1_tools.signature import SIGNATURE

BUS = "uart"
"""Every board is reached through its USB serial bridge."""
BAUD = 1_000_000
"""Every board's clock is a whole multiple of this, and its USB bridge can do it."""


@dataclass(frozen=True, kw_only=True)
class Board:
    name: str
    devices: dict[str, Target]
    """The FPGAs that it is sold with. The first is the default."""
    clock_hz: int
    pins: dict[str, str]
    """The package pin for each port of the board's top module."""
    held_high: dict[str, str] = field(default_factory=dict)
    """More pins, which the board needs high, and which another chip may also drive."""
    lit: bool
    """The level that lights an LED."""
    loader: tuple[str, ...]
    """The command that loads a bitstream, whose path comes last."""
    baud: int = BAUD

    @property
    def bit_clocks(self) -> int:
        return self.clock_hz // self.baud

    def target(self, device: str | None) -> Target:
        if device is not None and device not in self.devices:
            known = ", ".join(self.devices)
            raise InputError(f"the {self.name}'s --device must be one of {known}, not {device!r}")
        return self.devices[device or next(iter(self.devices))]

    def pin_file(self, target: Target) -> str:
        tools = target.tools
        pins = (tools.pin.format(port=port, pin=pin) for port, pin in self.pins.items())
        held = (tools.held_pin.format(port=port, pin=pin) for port, pin in self.held_high.items())
        return "".join([f"# {SIGNATURE} for the {self.name}.\n", *pins, *held])
