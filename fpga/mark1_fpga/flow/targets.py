"""The FPGAs that cores are built for. `mark1_hdl.families` describes their families."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mark1_hdl.families.block_rams import BlockRam
    from mark1_hdl.families.family import Family, Tools


class Area(NamedTuple):
    luts: int
    ffs: int
    dsps: int
    brams: int

    def __str__(self) -> str:
        return "{:,} LUTs, {:,} flip-flops, {} DSPs, {} block RAMs".format(*self)


@dataclass(frozen=True)
class Target:
    name: str
    family: str
    device: tuple[str, ...]
    """The router's options that select this part."""
    luts: int
    dsps: int
    brams: int

    @property
    def tools(self) -> "Tools":
        return self._family.tools

    @property
    def usable_luts(self) -> int:
        return int(round(self._family.usable_luts * self.luts, -1))

    @property
    def dsp_bits(self) -> int:
        return self._family.dsp_bits

    @property
    def block_ram(self) -> "BlockRam":
        return self._family.block_ram

    @property
    def _family(self) -> "Family":
        """Imported late, since every command lists the parts and most need no MyHDL."""
        from mark1_hdl.families import FAMILIES

        return FAMILIES[self.family]


_ECP5 = "--package", "CABGA381", "--speed", "6"
TARGETS = {
    target.name: target
    for target in (
        Target("ecp5-12k", "ecp5", ("--12k", *_ECP5), 12_000, dsps=28, brams=32),
        Target("ecp5-25k", "ecp5", ("--25k", *_ECP5), 24_000, dsps=28, brams=56),
        Target("ecp5-45k", "ecp5", ("--45k", *_ECP5), 44_000, dsps=72, brams=108),
        Target("ecp5-85k", "ecp5", ("--85k", *_ECP5), 84_000, dsps=156, brams=208),
        Target("ice40-up5k", "ice40-ultraplus", ("--up5k", "--package", "sg48"), 5_280, 8, 30),
        Target("ice40-hx8k", "ice40", ("--hx8k", "--package", "ct256"), 7_680, dsps=0, brams=32),
    )
}
DEFAULT_TARGET = "ecp5-25k"
"""Where costs are given when no part is named."""
