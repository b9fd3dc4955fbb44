"""What all pipelines share: their register stages, and the latencies that follow."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from mark1_golden import Machine
from mark1_hdl.families import family_of
from mark1_hdl.families.block_rams import Memory
from mark1_hdl.fast.pipelines.flow import Deciding
from mark1_hdl.fast.pipelines.placement import SumPath
from mark1_hdl.fast.step import scaling_graph, shifted_step_stages
from mark1_hdl.parts.pipeline_ram import PLAIN, RamStyle
from mark1_hdl.parts.signals import Logic, Signed


@dataclass(frozen=True, kw_only=True)
class Needs:
    """What a rule asks of its pipeline, which knows no more of the rule than this.

    The defaults are safe for any rule that decides at once and learns at a given rate.
    """

    compare_stages: Callable[[Machine], int] = lambda machine: 0
    """Clocks from a sample's sums to its decision, such as those in which a rival is found."""
    late_step_stages: Callable[["Pipeline"], int] | None = None
    """For a rule that chooses each update's rate with its decision: the clocks that its steps take
    after that. The pipeline then keeps `deciding.shift` with the decision."""
    deciding: type[Deciding] = Deciding
    """The signals of the sample whose decision is due. A rule may add its own."""
    can_write_early: Callable[["Pipeline"], bool] = lambda pipeline: False
    """Whether an update can be written in the clock after its decision, with no second pass."""
    moves_towards_label: bool = False
    """A single unit's steps are known before its decision, and the label gives their direction."""

    @property
    def sets_rate(self) -> bool:
        return self.late_step_stages is not None


STEPS_AHEAD = Needs(can_write_early=lambda pipeline: True, moves_towards_label=True)
"""Rosenblatt's rule: all that a decision adds is whether the update is made."""


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """The register stages along a beat's way, from the sample port to the result.

    A subclass says which cores it `serves`, brings its `circuit`, and gives its own timing.
    """

    invariants: ClassVar[str]
    """The folder of its invariants, among the proofs' templates in `pipelines/`."""
    circuit: ClassVar[Callable[..., Logic]]
    """A block of (context, decisions, moves). It takes the samples, drives the context's `flow`,
    and turns each unit's decision into its move."""
    buffered: ClassVar[bool] = False
    """Samples wait in a buffer, and fetching a beat and its weights takes a clock."""
    early_write: ClassVar[bool] = False
    """An update is written right after its decision, with no second pass over its sample."""
    delays_updates: ClassVar[bool] = False
    """Weights change under the samples in flight, so one sample is summed while another learns."""
    own_summation: ClassVar[Callable[..., Logic] | None] = None
    """A block of (context, products, their range, bias, total), in place of the usual adders."""

    machine: Machine = field(compare=False, repr=False)
    needs: Needs = field(default_factory=Needs)
    stages: int
    """The optional stages in the sum's path: what was asked for, or as many as have a place."""
    tree_cuts: tuple[int, ...]
    """The levels of the adder tree that end in registers. The products are level 0."""
    total_stages: int
    lookup_stages: int = 0
    """Clocks from fetching a beat to having its weights, beyond a plain RAM's."""
    operand_stages: int = 0
    step_stages: int = 0
    """Clocks from fetching a beat for an update to writing its weights."""
    rams: RamStyle = PLAIN
    """Those of the weights and of the waiting samples."""
    multiplier_cell: str = ""
    """The vendor's DSP that holds the registers of the operands and the product, if one does."""

    @classmethod
    def serves(cls, machine: Machine, needs: Needs) -> bool:
        return True

    @classmethod
    def for_weights(cls, machine: Machine, needs: Needs) -> Self:
        return cls._along(SumPath(machine), needs)

    @classmethod
    def _along(cls, path: SumPath, needs: Needs) -> Self:
        """With its registers placed along the multipliers and the adder tree."""
        machine, family, cuts = path.machine, family_of(path.machine), path.cuts()
        in_cell = path.fits_multiplier_cell and cuts[:2] == (0, 1)
        ram_stages = int(path.has_quick_rams and in_cell)
        return cls(
            machine=machine,
            needs=needs,
            stages=len(cuts),
            rams=RamStyle(path.asks_for_block_ram, ram_stages, family.ram_cell),
            lookup_stages=ram_stages,
            operand_stages=int(0 in cuts),
            tree_cuts=tuple(cut - 1 for cut in cuts if 1 <= cut < path.total_cut),
            total_stages=int(machine.beats > 1 or path.total_cut in cuts),
            step_stages=ram_stages + _step_stages(machine, path.reads_slowly) if cuts else 0,
            multiplier_cell=family.multiplier_cell if in_cell else "",
        )

    def with_steps(self, stages: int) -> Self:
        """For a rule whose steps take this many stages, and can begin only after the decision."""
        return replace(self, step_stages=self.ram_stages + stages)

    def looking_up(self) -> Self:
        """Behind tables, where each beat says which weights it needs."""
        return self

    def sign_signals(self) -> list[Signed]:
        """One for each unit, if `own_summation` finds the signs of the sums ahead of the rest."""
        return []

    @property
    def beats(self) -> int:
        return self.machine.beats

    @property
    def compare_stages(self) -> int:
        """Clocks from a sample's sums being whole to its decision."""
        return self.needs.compare_stages(self.machine)

    @property
    def winner_stages(self) -> int:
        """In a core that has any stage, each level of the winner's tree of comparators has one."""
        return (self.machine.units - 1).bit_length() if self.stages else 0

    @property
    def has_store(self) -> bool:
        """The rule stores vectors of its own, which may be written a clock after the weights."""
        return self.machine.storage.vectors > 0

    @property
    def ram_stages(self) -> int:
        """Clocks by which a beat's inputs, tags and weights are behind its flags and its row."""
        return self.rams.output_stages

    @property
    def store_stages(self) -> int:
        """Clocks by which the rule's stored vector comes after the working weights."""
        return self.lookup_stages - self.ram_stages

    @property
    def sample_memories(self) -> list[Memory]:
        """Those in which beats wait."""
        return []

    @property
    def has_skid_buffer(self) -> bool:
        """The pipeline stops on a signal that comes straight from a register."""
        return False

    @property
    def prepares_updates(self) -> bool:
        """Each update unit takes its step and direction one clock before the weight is written."""
        return False

    @property
    def to_weights(self) -> int:
        """Clocks from choosing a beat until it has been fetched, and meets its row of weights."""
        return int(self.buffered)

    @property
    def feature_stages(self) -> int:
        """Registers on the inputs' way to the multipliers, apart from a DSP's own."""
        return self.store_stages + (0 if self.multiplier_cell else self.operand_stages)

    @property
    def adder_cuts(self) -> tuple[int, ...]:
        """The tree's own registers. A multiplier cell brings those of the products."""
        return self.tree_cuts[bool(self.multiplier_cell) :]

    @property
    def bias_differs_in_flight(self) -> bool:
        """Two samples that are both in flight, and both count, can have different biases."""
        return self.has_store

    @property
    def bias_stages(self) -> int:
        """Registers on the bias's way to its adder."""
        return self.operand_stages + len(self.tree_cuts) if self.bias_differs_in_flight else 0

    @property
    def tree_stages(self) -> int:
        """Clocks from fetching a beat to its sum meeting the bias or the running total."""
        return self.lookup_stages + self.operand_stages + len(self.tree_cuts)

    @property
    def sum_stages(self) -> int:
        return self.tree_stages + self.total_stages

    @property
    def decision_stages(self) -> int:
        return self.sum_stages + self.compare_stages

    @property
    def step_latency(self) -> int:
        """Clocks from having a feature to needing its step."""
        return self.step_stages - self.ram_stages

    @property
    def decision_latency(self) -> int:
        """Clocks from taking a sample's last beat to knowing whether it updates."""
        return self.decision_stages + 1

    @property
    def latency(self) -> int:
        """Clocks from taking a sample's last beat to its result, in an idle core."""
        return self.decision_latency + self.winner_stages

    @property
    def pause(self) -> int:
        """Idle clocks after an update, so that no weight is read before it is written."""
        return 0

    @property
    def least_delay(self) -> int:
        """The shortest --delay with which this kind of pipeline needs no idle clock."""
        return 0

    @property
    def sample_clocks(self) -> int:
        """Clocks from one sample to the next in a steady stream, apart from updates."""
        return self.beats

    @property
    def update_cost(self) -> int:
        """Clocks that an update adds to a steady stream of samples."""
        return 0


def _step_stages(machine: Machine, reads_slowly: bool) -> int:
    """One after the rate's adders and one after the rounding, or else one after a slow RAM."""
    if machine.has_rate_shift:
        return shifted_step_stages(machine)
    has_adders = scaling_graph(machine).depth > 0
    return max(has_adders + (machine.gain.denominator > 1), int(reads_slowly))
