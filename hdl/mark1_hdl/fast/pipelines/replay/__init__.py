"""A pipeline that stays exact: it guesses that no update is coming, and replays when one does."""

from dataclasses import replace
from typing import Self

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.fast.pipelines.placement import SumPath
from mark1_hdl.fast.pipelines.replay.circuit import replay_pipeline


class Replay(Pipeline):
    invariants = "replay"
    buffered = True
    circuit = staticmethod(replay_pipeline)

    @classmethod
    def for_weights(cls, machine: Machine, needs: Needs) -> Self:
        """Where an update takes no second pass, each stage is a large part of its cost."""
        if machine.units == machine.beats == 1 and machine.lane_count > 1:
            by_sign = needs.moves_towards_label and machine.rule.margin is None
            short = cls._along(SumPath(machine, bias_first=True, by_sign=by_sign), needs)
            if short.stages and needs.can_write_early(short):
                return short
        return super().for_weights(machine, needs)

    def writing_early(self) -> Self:
        return replace(self, step_stages=0, early_write=True) if self.beats == 1 else self

    @property
    def prepares_updates(self) -> bool:
        """The label says which way the only unit would move, ahead of the decision."""
        return self.early_write and self.needs.moves_towards_label and self.machine.units == 1

    @property
    def tests_sign_early(self) -> bool:
        tests_for_zero = self.machine.fire == "gt" and self.machine.rule.margin is None
        return (
            self.bias_first and self.prepares_updates and tests_for_zero and not self.total_stages
        )

    @property
    def has_skid_buffer(self) -> bool:
        return self.early_write and bool(self.multiplier_cell)

    @property
    def step_latency(self) -> int:
        if self.early_write:
            return self.decision_stages + 1 - self.prepares_updates
        return super().step_latency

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
