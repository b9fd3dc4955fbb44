"""How many clocks a serial core takes. They follow from the states of its sequencer."""

from dataclasses import dataclass
from typing import Self

from mark1_golden import Machine
from mark1_hdl.families.block_rams import LUT_RAM_ROWS, Memory
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.serial.control import updates_in_pairs

ACCESS_CLOCKS = 4
"""IDLE, READ, SELECT and REPLY."""


@dataclass(frozen=True, kw_only=True)
class SerialTiming(Pipeline):
    """One sample at a time, so there are no stages to place."""

    invariants = "serial"

    @classmethod
    def plan(cls, machine: Machine) -> Self:
        return cls(machine=machine, stages=0, tree_cuts=(), total_stages=0)

    @property
    def sample_memories(self) -> list[Memory]:
        depth, bits = self.machine.weights_per_sample, self.machine.feature_format.bits
        return [Memory(depth, bits, in_block_ram=depth > LUT_RAM_ROWS)]

    @property
    def latency(self) -> int:
        """FETCH; each unit's SUM, ADD_LAST and COMPARE; any DECIDE; and RESULT."""
        m = self.machine
        return 1 + m.units * (m.weights_per_sample + 2) + updates_in_pairs(m) + 1

    @property
    def sample_clocks(self) -> int:
        """IDLE and TAKE come first."""
        return 1 + self.beats + self.latency

    @property
    def update_cost(self) -> int:
        """At most: by the classic rule, only the units that are wrong take their UPDATE."""
        m = self.machine
        if updates_in_pairs(m):
            return 1 + min(m.units, 2) * m.weights_per_sample
        return m.units * m.weights_per_sample if m.learns else 0

    @property
    def facts(self) -> dict[str, str]:
        """What the header and the data sheet say otherwise than for a pipeline."""
        m = self.machine
        facts = {"pipeline": "none: the core is serial, and works on one weight in each clock"}
        if not m.learns:
            return facts
        update = f"{self.update_cost:,} clocks more"
        if m.units > 1 and not updates_in_pairs(m):
            update = f"{m.weights_per_sample:,} clocks more for each unit that is wrong"
        return facts | {
            "update": f"{update}, before the sample's result",
            "weight access": f"{ACCESS_CLOCKS} clocks, after earlier samples",
            "reset": f"{m.units * m.weights_per_unit:,} clocks, to restore the weights",
        }
