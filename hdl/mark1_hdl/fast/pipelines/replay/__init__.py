"""A pipeline that stays exact: it guesses that no update is coming, and replays when one does."""

from dataclasses import replace
from typing import Self

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.pipelines.replay.circuit import replay_pipeline


def _writes_early(machine: Machine) -> bool:
    """The steps are known before the decision, and nothing else needs a pass over the weights."""
    rule = machine.rule
    is_plain = rule.LEARNS_FROM_STREAM and not (rule.SETS_RATE or machine.storage.vectors)
    return is_plain and machine.beats == 1 and machine.pipeline != 0


class Replay(Pipeline):
    invariants = "replay"
    buffered = True
    circuit = staticmethod(replay_pipeline)

    @classmethod
    def plan(cls, machine: Machine) -> Self:
        planned = super().plan(machine)
        if not _writes_early(machine):
            return planned
        return replace(planned.writing_early(), early_direction=machine.units == 1)

    def writing_early(self) -> Self:
        if self.beats > 1:
            return self
        return replace(self, step_stages=0, early_steps=True, early_write=True)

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
        second_pass = 0 if self.early_write else self.beats + self.pause
        return 1 + self.decision_stages + second_pass
