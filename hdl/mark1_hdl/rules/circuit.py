"""What a rule is in hardware. The defaults learn as Rosenblatt's classic rule does."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mark1_golden import Machine
from mark1_hdl.families.block_rams import Memory
from mark1_hdl.fast.datapath import datapath, weight_memories
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.fast.rule_blocks import RuleBlocks
from mark1_hdl.parts.signals import Logic
from mark1_hdl.trainer.epochs import plain_epochs
from mark1_hdl.trainer.run import Program


@dataclass(frozen=True, kw_only=True)
class RuleCircuit(RuleBlocks):
    needs: Needs = field(default_factory=Needs)
    """What the pipeline must allow for."""
    program: Program = plain_epochs
    """What the on-chip trainer does with its samples."""
    facts: Callable[[Machine, Pipeline], dict[str, str]] = lambda machine, pipeline: {}
    """What the core's header should say otherwise than for the classic rule."""
    own_parts: Callable[[Machine], dict[str, int]] = lambda machine: {}
    """For estimates: how many it has of each part that other rules lack."""
    datapath: Callable[..., Logic] = datapath
    """A block of (pipeline, the rule's blocks, ports) if it `is_tuned`, else (machine, ports)."""
    is_tuned: bool = True
    pipeline: Callable[[Machine], Pipeline] | None = None
    """For another datapath than the usual one, and the timing that goes with it."""
    memories: Callable[[Pipeline], list[Memory]] = weight_memories
    """Those in which the datapath holds its weights."""

    @property
    def datapath_name(self) -> str:
        """That of its block, by which proofs and viewers find it."""
        return getattr(self.datapath, "func", self.datapath).__name__
