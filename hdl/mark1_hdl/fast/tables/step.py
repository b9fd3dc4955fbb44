"""Behind tables every weight of an update moves by the same step: the rate itself."""

from collections.abc import Callable

from myhdl import block

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.step import shifted_bias_step
from mark1_hdl.parts.signals import Logic, Signed, Word

TableStep = Callable[[Context, Word, Signed], Logic]
"""From how often the rule halves an update's step, it drives the step, through one register."""


@block
def step_at_fixed_rate(context: Context, shift: Word, step: Signed) -> Logic:
    if step.is_fixed:
        return []
    return shifted_bias_step(context.clock, context.machine, 1, context.io.rate_shift, step)
