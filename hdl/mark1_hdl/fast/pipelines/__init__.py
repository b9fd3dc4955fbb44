"""The ways in which samples move through a core that learns, one to a file or a folder.

Samples behind an update are replayed, or else see it late. Correcting their sums instead would take
a row of multipliers for every sample in flight.
"""

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.delayed import Delayed
from mark1_hdl.fast.pipelines.direct import Direct
from mark1_hdl.fast.pipelines.early_bias import EarlyBias
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.fast.pipelines.replay import OneBeatReplay, Replay

PIPELINES: tuple[type[Pipeline], ...] = (Delayed, Direct, EarlyBias, OneBeatReplay, Replay)
"""A core gets the first that can serve it."""


def learning_pipeline(machine: Machine, needs: Needs) -> Pipeline:
    kind = next(kind for kind in PIPELINES if kind.serves(machine, needs))
    planned = kind.for_weights(machine, needs)
    return (
        planned.with_steps(needs.late_step_stages(planned)) if needs.late_step_stages else planned
    )


def second_pass_kind(machine: Machine, needs: Needs) -> type[Pipeline]:
    """For a datapath that needs a sample's inputs again after its decision."""
    kinds = (kind for kind in PIPELINES if kind.buffered and not kind.early_write)
    return next(kind for kind in kinds if kind.serves(machine, needs))
