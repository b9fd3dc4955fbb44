"""The signals between a serial core's state machine, its rule and its datapath."""

from mark1_golden import Hinge, Machine
from mark1_hdl.fast.pipelines.flow import RuleRegisters, halves_steps
from mark1_hdl.parts.signals import Bundle, Word, below, bit, like, only_if, word
from mark1_hdl.ports import Tags


def updates_in_pairs(machine: Machine) -> bool:
    """Whether a sample moves its label's unit and one rival, as against each unit that is wrong."""
    return isinstance(machine.rule, Hinge)


class Control(Bundle):
    """What the state machine is doing in this clock."""

    def __init__(self, machine: Machine) -> None:
        indices, learns, tags = machine.weights_per_unit, machine.learns, Tags(machine)
        self.unit = below(machine.units, "the output unit whose turn it is")
        self.index = below(indices, "the input whose turn it is; the bias comes last")
        self.next_index = below(indices, "what the index will be in the next clock")
        self.at_bias = only_if(machine.has_bias, bit("the index is the bias's"))
        self.label = like(tags.label, "the sample's label, or 0 if it is not to be learned from")
        self.learn = like(tags.learn, "1: the sample is to be learned from")
        self.is_label = only_if(learns, bit("the label is this unit's class"))
        self.up = only_if(learns, bit("while updating: this is the label's unit, so it moves up"))
        self.restoring = only_if(learns, bit("an initial weight is read, after a reset"))
        self.taking = bit("an input is taken from the sample port")
        self.summing = bit("a weight is read for the unit's sum")
        self.comparing = bit("the unit's sum is complete")
        self.deciding = only_if(learns, bit("every unit's sum has been compared"))
        self.updating = only_if(learns, bit("a weight is read to be updated"))
        self.accessing = only_if(learns, bit("a weight is read for the weight port"))


class Decision(Bundle):
    """What the rule asks for. It uses one of the two kinds of update."""

    def __init__(self, machine: Machine, rate_shift: Word) -> None:
        in_pairs = updates_in_pairs(machine)
        self.update_unit = only_if(
            machine.learns and not in_pairs, bit("while comparing: update this unit")
        )
        self.update_pair = only_if(
            in_pairs, bit("while deciding: update the label's unit, and then its rival")
        )
        self.rival = only_if(in_pairs, below(machine.units, "that rival"))
        own_shift = only_if(halves_steps(machine), word(4, "how often each step is halved"))
        self.shift = own_shift if machine.rule.SETS_RATE else rate_shift
        self.registers = RuleRegisters(machine)
