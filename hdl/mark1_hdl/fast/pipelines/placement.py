"""Where the registers go: a rough model of a path's delays, and the cuts that even them out."""

from collections.abc import Sequence
from functools import cache

from mark1_golden import Machine
from mark1_hdl.families import PORTABLE, family_of
from mark1_hdl.families.block_rams import LUT_RAM_ROWS

# Rough delays in nanoseconds, routing included, on a small FPGA. Only their ratios matter.
BLOCK_RAM, MULTIPLIER, GATE, ADDER, COMPARATOR = 5.0, 5.5, 1.0, 2.5, 2.5


class SumPath:
    """From the weight memories to the decision: a fetch, a multiplier, adders and a comparator."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self._family = machine, family_of(machine)
        x, rows = machine.input_format, machine.beats
        self.has_store = machine.storage.vectors > 0

        # One multiplier's core is chosen for having few LUTs, and LUT RAM would be a sixth of them.
        self.asks_for_block_ram = machine.lane_count * machine.units == 1 and rows >= LUT_RAM_ROWS
        self.reads_slowly = self.asks_for_block_ram or rows > LUT_RAM_ROWS

        widest = max(machine.storage.format.bits, x.bits + (not x.signed))
        self.fits_multiplier_cell = x.bits > 1 and widest <= self._family.multiplier_bits
        # The RAMs' output registers gain nothing unless the multipliers are quick too.
        has_cells = self.fits_multiplier_cell and self._family.ram_cell is not None
        self.has_quick_rams = self.reads_slowly and has_cells and not self.has_store

        self._levels = (machine.lane_count - 1).bit_length()
        self.total_cut = self._levels + 2
        """The cut that follows the last adder. Cut 0 follows the fetch, and 1 the multiplier."""

    def cuts(self) -> tuple[int, ...]:
        delays = [self._fetch(), self._multiplier(), *self._adders_and_comparator()]
        return place_registers(delays, self.machine.pipeline, self._family.stage)

    def _fetch(self) -> float:
        if (self.reads_slowly or self.has_store) and not self.has_quick_rams:
            return BLOCK_RAM
        return self._family.to_multiplier if self.machine.input_format.bits > 1 else 0.0

    def _multiplier(self) -> float:
        delay = GATE if self.machine.input_format.bits == 1 else MULTIPLIER
        if self.has_quick_rams:
            return min(delay, self._family.stage)  # A DSP's own registers shorten its stage.
        return delay

    def _adders_and_comparator(self) -> list[float]:
        tree = [ADDER] * self._levels
        # A running total is a register in any case, so the comparator is past the path's end.
        return [*tree, ADDER + GATE] if self.machine.beats > 1 else [*tree, ADDER, COMPARATOR]


def place_registers(
    path: Sequence[float], count: int | None, stage: float = PORTABLE.stage
) -> tuple[int, ...]:
    """The parts of `path` that a register should follow, for stages of even delay.

    With no `count`, the fewest that keep every stage within `stage`, or within the slowest part.
    """

    @cache
    def best(start: int, registers: int) -> tuple[list[float], tuple[int, ...]]:
        """The stages' delays, worst first, and the cuts, for the path from `start` on."""
        if registers == 0:
            return [sum(path[start:])], ()
        options = []
        for cut in range(start, len(path) - registers):
            delays, cuts = best(cut + 1, registers - 1)
            options.append((sorted([sum(path[start : cut + 1]), *delays])[::-1], (cut, *cuts)))
        return min(options)

    places = len(path) - 1
    if count is None:
        slowest = max(stage, *path)
        count = next((n for n in range(places) if best(0, n)[0][0] <= slowest), places)
    return best(0, min(count, places))[1]
