"""What a rule asks of its pipeline. No pipeline knows more than this of the rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.flow import Deciding

if TYPE_CHECKING:
    from mark1_hdl.fast.pipelines.pipeline import Pipeline


@dataclass(frozen=True, kw_only=True)
class Needs:
    """The defaults are safe for any rule that decides at once and learns at a given rate."""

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
