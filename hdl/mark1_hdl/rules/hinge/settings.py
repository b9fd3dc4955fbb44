"""What the blocks of this folder share: their machine's settings, and a few signals."""

from mark1_golden import Hinge, Machine
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.flow import Deciding
from mark1_hdl.parts.signals import bit, only_if, word


class HingeDeciding(Deciding):
    """With the three parts that add up to its shift."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        input_bits = 5 if machine.has_rate_shift else 2
        self.input_shift = word(input_bits, "halvings for large inputs, plus any from the bus")
        self.age_shift = word(3, "halvings that grow with the updates since the last alarm")
        self.margin_shift = word(2, "halvings for a right answer: more if it is far from wrong")
        self.in_run = bit("the sample is part of a long run of one label")
        untaught = bit("its label is a spare class that has not been taught yet")
        self.untaught = only_if(machine.rule.spare_classes > 0, untaught)


def deciding_of(context: Context) -> HingeDeciding:
    assert isinstance(context.flow.deciding, HingeDeciding)
    return context.flow.deciding


def hinge_of(machine: Machine) -> Hinge:
    assert isinstance(machine.rule, Hinge)
    return machine.rule


def is_pipelined(machine: Machine) -> bool:
    return machine.pipeline != 0
