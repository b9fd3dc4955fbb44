"""What a layer is in hardware."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from mark1_golden import Layer, Machine
from mark1_hdl.parts.ram import RomStyle
from mark1_hdl.parts.signals import Logic

L = TypeVar("L", bound=Layer)
FEWEST_ROWS_IN_BLOCK_RAM = 16


class Cost(NamedTuple):
    """An estimate, made without synthesis."""

    luts: int = 0
    dsps: int = 0
    memories: tuple[tuple[int, int], ...] = ()
    """The depth and the width of each."""


@dataclass(frozen=True)
class LayerCircuit(ABC, Generic[L]):
    """One layer of one machine, with the values that it takes and gives in each clock."""

    TITLE: ClassVar[str]
    """As in "the conditioner"."""
    OUTPUT: ClassVar[str]
    """What the signals that come out of it are named after."""
    MODULE: ClassVar[Callable[..., Logic]]
    """A `@module` that takes this object, its outer ports and its inner ports."""
    ORDER_PROOF: ClassVar[str | None] = None
    """The template which shows that every sample passes once, and in order."""
    ARITHMETIC_PROOF: ClassVar[str | None] = None
    """The template which shows that every value is exact."""

    machine: Machine
    layer: L
    lanes_in: int
    lanes_out: int

    @property
    def beats_in(self) -> int:
        return -(-self.layer.sensors // self.lanes_in)

    @property
    def beats_out(self) -> int:
        return -(-self.layer.outputs // self.lanes_out)

    @property
    def sample_clocks(self) -> int:
        """From one sample to the next, if nothing else holds them up."""
        return max(self.beats_in, self.beats_out)

    @property
    @abstractmethod
    def latency(self) -> int:
        """Clocks from a sample's last beat in to its last beat out."""

    @property
    def facts(self) -> dict[str, str]:
        """What the core's header and its data sheet say of it, by subject."""
        return {self.layer.NAME: self.layer.summary}

    def outputs_of(self, lane: int) -> list[int]:
        """The outputs that one lane gives, beat after beat. The core ignores those past the last,
        which repeat it."""
        places = range(lane, self.beats_out * self.lanes_out, self.lanes_out)
        return [min(place, self.layer.outputs - 1) for place in places]

    def rom_style(self, rows: int) -> RomStyle:
        """Synthesis would build a small ROM from LUTs, of which a serial core is to take few."""
        return "block" if self.machine.serial and rows >= FEWEST_ROWS_IN_BLOCK_RAM else None

    @abstractmethod
    def cost(self, dsp_bits: int) -> Cost:
        """On a part whose DSPs take operands of so many bits."""


def dsps_for(dsp_bits: int, *operand_bits: int) -> int:
    """The DSPs that one product takes."""
    return math.prod(math.ceil(bits / dsp_bits) for bits in operand_bits)
