"""What there is to know of a board, and of its FPGA's family."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import starmap
from typing import NamedTuple

from mark1_fpga.targets import Target
from mark1_golden import InputError

BAUD = 1_000_000
"""Every board's clock is a whole multiple of this, and its USB bridge can do it."""


class Family(NamedTuple):
    pin_format: str
    """The suffix of the pins' file, and the router's option for it."""
    pin: Callable[[str, str], str]
    """That file's lines for a port and its site."""
    layout_option: str
    packer: tuple[str, ...]
    suffix: str


ICE40 = Family("pcf", "set_io {} {}\n".format, "--asc", ("yowasp-icepack",), "bin")
ECP5 = Family(
    "lpf",
    'LOCATE COMP "{0}" SITE "{1}";\nIOBUF PORT "{0}" IO_TYPE=LVCMOS33 PULLMODE=UP;\n'.format,
    "--textcfg",
    ("yowasp-ecppack", "--compress"),
    "bit",
)


@dataclass(frozen=True, kw_only=True)
class Board:
    name: str
    family: Family
    devices: dict[str, Target]
    """The chips that it is sold with. The first is the default."""
    clock_hz: int
    pins: dict[str, str]
    """By port of the board's top."""
    held_high: dict[str, str] = field(default_factory=dict)
    """More pins, which the board needs driven high."""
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

    def pin_file(self) -> str:
        return "".join(starmap(self.family.pin, (self.pins | self.held_high).items()))
