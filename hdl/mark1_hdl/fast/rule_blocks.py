"""The blocks that a rule may put into a datapath, and those that it gets by default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from myhdl import block

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.decision import DecisionLogic, classic_decision
from mark1_hdl.fast.step import shifted_bias_step, shifted_step, step_size
from mark1_hdl.fast.store import Store
from mark1_hdl.parts.adder_network import shifter
from mark1_hdl.parts.signals import Logic, Signed, Word

StepCircuit = Callable[[Context, Sequence[Signed], Sequence[Signed], Sequence[Signed]], Logic]
"""From the features being summed and those to learn from: each lane's step, and the bias's."""
TableStep = Callable[[Context, Word, Signed], Logic]
"""From how often the rule halves an update's step, it drives the step, through one register."""


@block
def table_step_at_fixed_rate(context: Context, shift: Word, step: Signed) -> Logic:
    """Behind tables every weight of an update moves by the same step: the rate itself."""
    if step.is_fixed:
        return []
    return shifted_bias_step(context.clock, context.machine, 1, context.io.rate_shift, step)


@block
def steps_at_fixed_rate(
    context: Context, summed: Sequence[Signed], features: Sequence[Signed], steps: Sequence[Signed]
) -> Logic:
    """A step for each lane, and then the bias's. Only a bus can change their rate."""
    clock, machine, rate_shift = context.clock, context.machine, context.io.rate_shift
    stages, bias_stages = context.pipeline.step_latency, int(context.pipeline.buffered)
    pairs = list(zip(features, steps[:-1], strict=True))
    if machine.has_rate_shift:
        return (
            [shifted_step(clock, machine, stages, x, rate_shift, step) for x, step in pairs],
            shifted_bias_step(clock, machine, bias_stages, rate_shift, steps[-1]),
        )
    gain = machine.gain
    if gain.denominator == 1 and gain.numerator.bit_count() == 1 and not stages:
        return [shifter(x, gain.numerator.bit_length() - 1, step) for x, step in pairs]
    return [step_size(clock, machine, stages, x, step) for x, step in pairs]


@dataclass(frozen=True, kw_only=True)
class RuleBlocks:
    """The defaults learn as Rosenblatt's classic rule does."""

    decide: DecisionLogic = classic_decision
    """From all the units' sums and the label: which units move, and which way."""
    steps: StepCircuit = steps_at_fixed_rate
    """How far each weight moves."""
    table_step: TableStep = table_step_at_fixed_rate
    """The same behind tables, if the rule can learn there."""
    store: type[Store] = Store
    """What the rule keeps beside the working weights."""
