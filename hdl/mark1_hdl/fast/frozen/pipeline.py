"""Where a frozen core's registers go."""

from typing import Self

from mark1_golden import Machine
from mark1_hdl.fast.frozen.constant_sums import constant_sums
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.pipelines.placement import ADDER, COMPARATOR, place_registers


class FrozenPipeline(Pipeline):
    invariants = "frozen"

    @classmethod
    def plan(cls, machine: Machine) -> Self:
        levels = constant_sums(machine).depth
        # With no update to wait for, a stage costs only flip-flops: by default, one for each adder.
        stages = levels + 1 if machine.pipeline is None else machine.pipeline
        cuts = place_registers([*[ADDER] * (levels + 1), COMPARATOR], stages)
        return cls(
            machine=machine,
            stages=len(cuts),
            tree_cuts=tuple(cut + 1 for cut in cuts if cut < levels),
            total_stages=int(levels in cuts),
        )
