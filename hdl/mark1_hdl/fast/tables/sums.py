"""A unit's sum behind tables: one weight from each, with no multiplier and no bias."""

from collections.abc import Sequence

from mark1_hdl.fast.accumulator import summation
from mark1_hdl.fast.pipelines.flow import Adding
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Clock, Logic, Signed, fixed


@module
def table_accumulator(
    clock: Clock, pipeline: Pipeline, weights: Sequence[Signed], adding: Adding, total: Signed
) -> Logic:
    """A unit's accumulator: the exact sum of the weights that a sample addresses.

    weights: the unit's weight from one lane's table
    total: the sample's sum, at the end of the pipeline
    """
    limits = weights[0].min, weights[0].max - 1
    zero = fixed(total)
    return summation(clock, pipeline, weights, limits, zero, adding, total), probes(
        weights=weights, zero=zero
    )
