"""A pipeline that never stops for an update, because each takes effect a fixed number of samples
late, as in a delayed LMS filter."""

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.delayed.circuit import delayed_pipeline
from mark1_hdl.fast.pipelines.delayed.timing import DelayedTiming
from mark1_hdl.fast.pipelines.pipeline import Needs


class Delayed(DelayedTiming):
    circuit = staticmethod(delayed_pipeline)

    @classmethod
    def serves(cls, machine: Machine, needs: Needs) -> bool:
        return machine.delay > 0
