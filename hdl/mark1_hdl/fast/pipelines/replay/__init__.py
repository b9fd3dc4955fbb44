"""A pipeline that stays exact: it guesses that no update is coming, and replays when one does."""

from dataclasses import replace
from typing import Self

from mark1_golden import Machine
from mark1_hdl.families.block_rams import Memory
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.fast.pipelines.placement import SumPath
from mark1_hdl.fast.pipelines.replay.circuit import replay_pipeline
from mark1_hdl.fast.pipelines.replay.sample_buffer import Ring


class Replay(Pipeline):
    invariants = "replay"
    buffered = True
    circuit = staticmethod(replay_pipeline)

    @property
    def sample_memories(self) -> list[Memory]:
        machine = self.machine
        tags = (machine.classes - 1).bit_length() + 1
        width = machine.lane_count * machine.feature_format.bits + tags
        return [Memory(Ring(self).head.max, width, in_block_ram=self.rams.in_block_ram)]

    @property
    def decision_latency(self) -> int:
        """A beat takes one clock to enter the buffer, and one to be fetched from it."""
        return 2 + super().decision_latency

    @property
    def pause(self) -> int:
        written = self.step_stages + self.has_store
        return written if self.beats == 1 else max(0, written + 2 - self.beats)

    @property
    def update_cost(self) -> int:
        return 1 + self.decision_stages + self.beats + self.pause


class OneBeatReplay(Replay):
    """The steps are worked out beside the sum, so an update needs no second pass."""

    early_write = True

    @classmethod
    def serves(cls, machine: Machine, needs: Needs) -> bool:
        return machine.beats == 1 and needs.can_write_early(cls.for_weights(machine, needs))

    @classmethod
    def _along(cls, path: SumPath, needs: Needs) -> Self:
        return replace(super()._along(path, needs), step_stages=0)

    def with_steps(self, stages: int) -> Self:
        return self

    @property
    def prepares_updates(self) -> bool:
        """The label says which way the only unit would move, ahead of the decision."""
        return self.needs.moves_towards_label and self.machine.units == 1

    @property
    def has_skid_buffer(self) -> bool:
        return bool(self.multiplier_cell)

    @property
    def step_latency(self) -> int:
        return self.decision_stages + 1 - self.prepares_updates

    @property
    def update_cost(self) -> int:
        return 1 + self.decision_stages
