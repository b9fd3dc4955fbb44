"""What a pipeline tells the rest of the core about the beat at each of its stages."""

from collections.abc import Sequence

from mark1_golden import Machine
from mark1_golden.state import word_format
from mark1_hdl.parts.signals import Bit, Bundle, below, bit, fixed, like, only_if, word
from mark1_hdl.ports import Tags


class Adding(Bundle):
    """The beat that has reached the end of the adder tree."""

    def __init__(self) -> None:
        self.valid = bit("a beat's sum has reached the running total")
        self.first = bit("that beat is its sample's first")


class RuleRegisters(Bundle):
    """Between the weight port and the rule's registers, in the order of its `register_map`."""

    def __init__(self, machine: Machine) -> None:
        values = {}
        for register in machine.rule.register_map:
            name, meaning = register.name.replace(" ", "_"), f"the rule's register: {register.name}"
            copies = [f"{name}_{unit}" for unit in range(machine.units)]
            for key in copies if register.in_each_unit else [name]:
                values[key] = word(register.bits, meaning)
        loads = {f"load_{key}": bit("1: the weight port loads this register") for key in values}
        vars(self).update(values | loads)  # The Verilog calls each signal by its first name.
        self.values, self.loads = list(values.values()), list(loads.values())
        self.word = only_if(bool(self.values), word(word_format(machine).bits, "the value to load"))


def halves_steps(machine: Machine) -> bool:
    """Whether the rule gives each update a shift. With too few fraction bits in the weights, even
    a rule that sets its own rate never halves a step."""
    return machine.rule.most_shift(machine) > 0


class Deciding(Bundle):
    """The sample whose decision is due: its sums were whole `Pipeline.compare_stages` ago."""

    def __init__(self, machine: Machine) -> None:
        tags = Tags(machine)
        self.taken = bit("a sample's sums are complete, and its decision is used")
        self.label = like(tags.label, "that sample's label")
        self.learn = like(tags.learn, "1: that sample is to be learned from")
        self.wrong = only_if(machine.rule.LEARNS_FROM_STREAM, bit("some unit must learn from it"))
        self.early_label = like(tags.label, "the label of the sample whose sums are complete now")
        self.registers = RuleRegisters(machine)
        meaning = "how often its steps are halved, from two clocks after an update's decision"
        self.shift = only_if(halves_steps(machine), word(4, meaning))


class Decided(Bundle):
    """The sample that was decided one clock ago."""

    def __init__(self, learns: bool) -> None:
        self.valid = bit("a sample was decided in the last clock")
        self.update = only_if(learns, bit("that sample needs an update"))


class Write(Bundle):
    """The row of weights that is being written."""

    def __init__(self, rows: int, learns: bool = True) -> None:
        self.update = only_if(learns, bit("1: write the updated weights"))
        self.restore = only_if(rows > 1, bit("1: write the initial weights, after a reset"))
        self.row = below(rows, "the row to write")
        first = bit("this is the first row")
        self.first = first if rows > 1 else fixed(first, True)


class Preparing(Bundle):
    """The row that will be written in the next clock, for update units that have a register."""

    def __init__(self, rows: int) -> None:
        self.update = bit("1: the weights may be updated in the next clock")
        first = bit("that is in the first row")
        self.first = first if rows > 1 else fixed(first, True)


class Access(Bundle):
    """How the weight port borrows the read address between samples."""

    def __init__(self, rows: int) -> None:
        self.idle = bit("no sample is in the pipeline")
        self.reading = bit("the weight port asks for a row")
        self.row = below(rows, "the row that it asks for")


class Flow(Bundle):
    """From the pipeline to the rest of the core, stage by stage."""

    def __init__(
        self,
        machine: Machine,
        deciding: Deciding,
        *,
        restores: bool,
        is_delayed: bool,
        prepares: bool,
    ) -> None:
        rows, learns = machine.beats, machine.rule.LEARNS_FROM_STREAM
        self.read_row = below(rows, "the row of weights to fetch")
        self.restoring = only_if(
            restores and rows > 1, bit("the initial weights are being restored", reset=True)
        )
        self.issued_last = bit("a sample's last beat is being fetched for its sum")
        self.beat_data = word(
            machine.lane_count * machine.feature_format.bits, "the inputs of the beat just fetched"
        )
        self.fetched = bit("that beat is to be summed")
        self.learning = bit("that beat's sample is to be learned from")
        self.adding = Adding()
        self.deciding = deciding
        self.registers = self.deciding.registers
        self.decided = Decided(learns)
        self.write = Write(rows, learns)
        self.access = Access(rows)
        # Only a delayed core learns from one sample while it sums another.
        self.update_data, self.update_shift = self.beat_data, self.deciding.shift
        if is_delayed:
            self.update_data = like(self.beat_data, "the inputs of a beat to learn from")
            self.update_shift = like(self.deciding.shift, "how often their step is halved")
        self.preparing = Preparing(rows) if prepares else self.write


class Decision(Bundle):
    """What the decision logic says of one unit, for the sample that is `Deciding`."""

    def __init__(self, learns: bool) -> None:
        self.fires = bit("the unit's sum reaches the threshold")
        self.up = bit("the unit's sum is too low")
        self.down = bit("the unit's sum is too high")
        self.wrong = only_if(learns, bit("the unit must learn from this sample"))


def directions_in(decisions: Sequence[Decision]) -> list[Bit]:
    """Each unit's `up` and `down`, in the order of the signals in a list of `Direction`."""
    return [flag for decision in decisions for flag in (decision.up, decision.down)]


class Direction(Bundle):
    """Which way a unit's weights move in the row that is being written."""

    def __init__(self, learns: bool) -> None:
        self.up = only_if(learns, bit("add the steps to the weights"))
        self.down = only_if(learns, bit("subtract the steps from the weights"))


class Control(Bundle):
    """What a rule's store may ask of the pipeline. By default each of these is a constant."""

    def __init__(self) -> None:
        self.accepting = fixed(bit("0: take no sample and begin no weight access"), True)
        self.repeat_sample = fixed(bit("1: sum this sample once more"))
        self.hold_sample = fixed(bit("1: keep this sample after its decision"))
        self.always_update = fixed(bit("1: every sample that learns takes an update pass"))
        self.await_store = fixed(bit("1: after this update, fetch the next sample a clock later"))
        self.counts_as_update = fixed(bit("0: this update pass changes no working weight"), True)
