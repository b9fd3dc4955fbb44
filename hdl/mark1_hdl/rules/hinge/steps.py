"""The hinge rule's steps: each input, shifted down as far as the decision logic says."""

from collections.abc import Sequence

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.families.block_rams import LUT_RAM_ROWS
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.step import shifted_step, step_table
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word, like
from mark1_hdl.parts.wiring import wire
from mark1_hdl.rules.hinge.sample_size import sample_size, size_signal
from mark1_hdl.rules.hinge.settings import deciding_of, hinge_of, is_pipelined


def step_stages(pipeline: Pipeline) -> int:
    """One after the shifter, and where they cost no clock, one before it and one after a RAM."""
    if not is_pipelined(pipeline.machine):
        return 0
    if pipeline.beats >= LUT_RAM_ROWS or not pipeline.update_cost:
        return 3
    return 2 if pipeline.beats >= 4 else 1


@block
def hinge_steps(
    context: Context, summed: Sequence[Signed], features: Sequence[Signed], steps: Sequence[Signed]
) -> Logic:
    clock = context.clock
    deciding, stages = deciding_of(context), context.pipeline.step_latency
    size, shift = size_signal(), like(deciding.shift, "")

    @always_comb
    def add_shifts() -> None:
        deciding.input_shift.next = size + context.io.rate_shift

    return (
        sample_size(context, summed, size),
        add_shifts,
        delay(clock, context.flow.update_shift, shift, max(0, stages - 1)),
        [
            shifted_step(clock, context.machine, stages, feature, shift, step)
            for feature, step in zip(features, steps[:-1], strict=True)
        ],
        hinge_bias_step(clock, context.machine, min(stages, 1), shift, steps[-1]),
    )


@block
def hinge_table_step(context: Context, shift: Word, step: Signed) -> Logic:
    """An address has no size, so only the bus adds to the rule's own halvings."""
    return (
        wire(context.io.rate_shift, deciding_of(context).input_shift),
        hinge_bias_step(context.clock, context.machine, 1, shift, step),
    )


@block
def hinge_bias_step(
    clock: Clock, machine: Machine, stages: int, shift: Word, step: Signed
) -> Logic:
    """The step of a weight whose input is 1, as the bias's is. A table's weights take it too."""
    most, frac = hinge_of(machine).most_shift(machine), machine.weight_format.frac
    sizes = tuple(1 << frac - min(n, most) for n in range(shift.max))
    return step_table(clock, sizes, stages, shift, step)
