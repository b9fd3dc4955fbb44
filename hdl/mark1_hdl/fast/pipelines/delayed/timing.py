"""When things happen in the delayed pipeline, in clocks from a beat's entering."""

from dataclasses import dataclass, replace
from typing import Self

from mark1_golden import Machine
from mark1_golden.limits import MAX_PIPELINE
from mark1_hdl.families.block_rams import LUT_RAM_ROWS
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.step import shifted_step_stages


@dataclass(frozen=True, kw_only=True)
class DelayedTiming(Pipeline):
    """As a beat enters, the same beat of the sample `delay` before it is fetched. The new beat
    waits while the old one's steps are worked out. Then one read of their row of weights serves
    both: the new beat is multiplied by it, and the old beat's steps are added to it.
    """

    invariants = "delayed"
    buffered = True
    delays_updates = True

    delay: int = 1
    steps_after: int = 0
    """Clocks from fetching an old beat to having its steps."""
    decision_wait: int = 1
    """Clocks from a decision to storing it. A rule that sets its own rate takes one more for
    that."""

    @classmethod
    def plan(cls, machine: Machine) -> Self:
        """A stage costs no clocks here, so by default there is one wherever it has a place."""
        stages = MAX_PIPELINE if machine.pipeline is None else machine.pipeline
        exact = super().plan(replace(machine, pipeline=stages))
        steps = exact.step_stages
        if machine.has_rate_shift:
            steps = exact.ram_stages + shifted_step_stages(machine)
        return replace(
            exact,
            steps_after=steps if exact.stages else 0,
            step_stages=int(exact.stages > 0 and machine.beats >= LUT_RAM_ROWS),
            # Stored vectors are a clock behind the weights.
            lookup_stages=exact.ram_stages + exact.has_store,
            early_steps=False,
        ).delayed_for(machine)

    def delayed_for(self, machine: Machine) -> Self:
        return replace(self, delay=machine.delay, decision_wait=1 + machine.rule.SETS_RATE)

    def looking_up(self, machine: Machine) -> Self:
        """A new beat's words are read one clock before the old beat's are written."""
        wait = self.step_stages - 1
        waiting = replace(self, steps_after=wait, lookup_stages=wait + self.lookup_stages)
        return waiting.delayed_for(machine)

    def with_steps(self, stages: int) -> Self:
        return replace(self, steps_after=self.ram_stages + stages)

    @property
    def step_latency(self) -> int:
        return self.steps_after - self.ram_stages

    @property
    def to_weights(self) -> int:
        """Until the beat meets its row. The row is written `step_stages` after that."""
        return 1 + self.steps_after + 1 - self.step_stages

    @property
    def decision_latency(self) -> int:
        return self.to_weights + super().decision_latency

    @property
    def to_stored_decision(self) -> int:
        """From a sample's last beat. Its update can begin with any beat that enters later."""
        return self.to_weights + self.decision_stages + self.decision_wait

    @property
    def drain(self) -> int:
        """Clocks after any beat within which its decision and its update are both stored."""
        return self.to_stored_decision + 1

    @property
    def least_delay(self) -> int:
        return 1 + -(-self.to_stored_decision // self.beats)

    @property
    def rest(self) -> int:
        """Idle clocks after each sample, which a shorter delay needs."""
        missing = self.to_stored_decision - (self.delay - 1) * self.beats
        return max(0, -(-missing // self.delay))

    @property
    def sample_clocks(self) -> int:
        return self.beats + self.rest
