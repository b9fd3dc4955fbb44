"""Behind tables every weight of an update moves by the same step: the rate itself."""

from collections.abc import Callable

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.flow import Deciding
from mark1_hdl.fast.step import shifted_bias_step
from mark1_hdl.parts.signals import Clock, Logic, Signed, Word

TableStep = Callable[[Clock, Machine, Deciding, Word, Word, Signed], Logic]
"""From an update's halvings and the bus's rate shift, it drives the step, through one register."""


@block
def step_at_fixed_rate(
    clock: Clock, machine: Machine, deciding: Deciding, shift: Word, rate_shift: Word, step: Signed
) -> Logic:
    return [] if step.is_fixed else shifted_bias_step(clock, machine, 1, rate_shift, step)
