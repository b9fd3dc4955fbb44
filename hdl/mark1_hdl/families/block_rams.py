"""How many block RAMs a memory takes, and whether synthesis would give it any."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

LUT_RAM_ROWS = 16


class Memory(NamedTuple):
    """The shape of one of a core's memories, from which its cost is estimated."""

    depth: int
    width: int
    copies: int = 1
    in_block_ram: bool = False
    """The circuit asks for block RAM, and does not leave the choice to synthesis."""
    is_rom: bool = False
    contents: Callable[[], Iterable[Sequence[int]]] = tuple
    """The words of each copy of a ROM, if it may be deep enough to decide whether a core fits."""


def lut_rams_holding(depth: int, width: int) -> int:
    return -(-depth // LUT_RAM_ROWS) * -(-width // 4)


class BlockRam(NamedTuple):
    """The kind that a family has."""

    shapes: tuple[tuple[int, int], ...]
    """The depths and widths of one block, widest first, with a read port and a write port."""
    worth_in_rom_bits: int
    """Synthesis builds a ROM from LUTs unless it has more bits than this for each block."""
    worth_in_lut_rams: int = 0
    """Synthesis takes LUT RAMs of 16 x 4 bits if it needs fewer than this for each block saved."""

    def holding(self, depth: int, width: int) -> int:
        return min(-(-depth // words) * -(-width // bits) for words, bits in self.shapes)

    def chosen_for(self, depth: int, width: int) -> int:
        blocks, lut_rams = self.holding(depth, width), lut_rams_holding(depth, width)
        # Synthesis counts each multiplexer between LUT RAMs as an eighth of one.
        multiplexers = (depth - 1) // LUT_RAM_ROWS * width
        return 0 if lut_rams + multiplexers / 8 < blocks * self.worth_in_lut_rams else blocks

    def chosen_for_rom(self, depth: int, width: int) -> int:
        blocks = self.holding(depth, width)
        return blocks if depth * width > blocks * self.worth_in_rom_bits else 0

    def width_side_by_side(self, depth: int, width: int) -> int | None:
        """That of each block, if the fewest blocks can hold the memory with no multiplexer."""
        fewest = self.holding(depth, width)
        deep_enough = (bits for words, bits in self.shapes if words >= depth)
        return next((bits for bits in deep_enough if -(-width // bits) == fewest), None)
