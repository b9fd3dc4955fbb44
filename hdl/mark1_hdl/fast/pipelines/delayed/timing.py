"""When things happen in the delayed pipeline, in clocks from a beat's entering."""

from dataclasses import dataclass, replace
from typing import Self

from mark1_golden import Machine
from mark1_golden.limits import MAX_PIPELINE
from mark1_hdl.families.block_rams import LUT_RAM_ROWS, Memory
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline


@dataclass(frozen=True, kw_only=True)
class DelayedTiming(Pipeline):
    """As a beat enters, the same beat of the sample `delay` before it is fetched. The new beat
    waits while the old one's steps are worked out. Then one read of their row of weights serves
    both: the new beat is multiplied by it, and the old beat's steps are added to it.
    """

    invariants = "delayed"
    buffered = True
    delays_updates = True

    steps_after: int = 0
    """Clocks from fetching an old beat to having its steps."""

    @classmethod
    def for_weights(cls, machine: Machine, needs: Needs) -> Self:
        """A stage costs no clocks here, so by default there is one wherever it has a place."""
        stages = MAX_PIPELINE if machine.pipeline is None else machine.pipeline
        exact = super().for_weights(replace(machine, pipeline=stages), needs)
        return replace(
            exact,
            machine=machine,
            steps_after=exact.step_stages,
            step_stages=int(exact.stages > 0 and machine.beats >= LUT_RAM_ROWS),
            # Stored vectors are a clock behind the weights.
            lookup_stages=exact.ram_stages + exact.has_store,
        )

    def looking_up(self) -> Self:
        """A new beat's words are read one clock before the old beat's are written."""
        wait = self.step_stages - 1
        return replace(self, steps_after=wait, lookup_stages=wait + self.lookup_stages)

    def with_steps(self, stages: int) -> Self:
        return replace(self, steps_after=self.ram_stages + stages)

    @property
    def delay(self) -> int:
        return self.machine.delay

    @property
    def sample_memories(self) -> list[Memory]:
        width = self.machine.lane_count * self.machine.feature_format.bits
        return [Memory(1 << (self.delay * self.beats).bit_length(), width)]

    @property
    def bias_differs_in_flight(self) -> bool:
        return True

    @property
    def has_skid_buffer(self) -> bool:
        return True

    @property
    def prepares_updates(self) -> bool:
        return True

    @property
    def decision_wait(self) -> int:
        """Clocks from a decision to storing it. A rate that comes with it takes one more."""
        return 1 + self.needs.sets_rate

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
