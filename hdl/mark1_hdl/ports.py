"""A core's ports: the one description behind its signals, its data sheet and its benches."""

from dataclasses import replace
from typing import Literal, NamedTuple

from mark1_golden import Format, Machine
from mark1_golden.machine import BUSES, RATE_SHIFT_BITS
from mark1_golden.state import last_vector, word_format
from mark1_hdl.emit.naming import Named, members
from mark1_hdl.parts.signals import (
    B,
    Bit,
    Bundle,
    Sig,
    below,
    bit,
    fixed,
    index_bits,
    only_if,
    output,
    reset_line,
    signals_in,
    word,
)

EPOCH_BITS = 20
MINIMAL_PORTS = (
    *("clk", "rst", "sample_valid", "sample_data", "sample_label"),
    *("result_valid", "result_class"),
)


class Port(NamedTuple):
    name: str
    direction: Literal["in", "out"]
    bits: int | None
    """None for a plain wire, as against a vector that happens to have one bit."""
    meaning: str

    @property
    def width(self) -> int:
        return self.bits or 1


class Clocked(Bundle):
    """What the ports of every top module begin with."""

    def __init__(self) -> None:
        self.clk = bit("the clock; all ports are sampled on its rising edge")
        self.rst = reset_line("synchronous reset, active high; restores the initial weights")


class Tags(Bundle):
    """What travels with each beat of a sample. Every stage that holds samples carries them all."""

    def __init__(self, machine: Machine) -> None:
        learns, hold = machine.learns, "Hold for the whole sample"
        self.label = only_if(learns, word(index_bits(machine.classes), f"the right class. {hold}"))
        self.learn = only_if(learns, bit(f"1: learn from it, if its label is a class. {hold}"))
        self.keep = only_if(
            machine.memory > 0, bit(f"1: store it in the trainer, if there is room. {hold}")
        )
        self.first = only_if(
            machine.frames is not None, bit(f"1: this time step begins a recording. {hold}")
        )

    @property
    def present(self) -> list[Sig]:
        return [tag for tag in signals_in(self) if not tag.is_fixed]


class Samples(Bundle):
    def __init__(self, machine: Machine) -> None:
        self.valid = bit("a beat of a sample is on offer")
        self.ready = output(bit("the beat is taken in a clock in which valid and ready are high"))
        self.carry(machine.port_lanes, machine.sensor_format)
        self.tags = Tags(machine)

    def carry(self, lanes: int, form: Format) -> None:
        self.data = word(lanes * form.bits, f"{lanes} x {form.bits} bits, input 0 in the low bits")


def sends_results(machine: Machine) -> bool:
    """Whether a bus takes each result whole, with all its sums and its gap."""
    return BUSES[machine.bus] in ("streams", "frames")


class Results(Bundle):
    def __init__(self, machine: Machine) -> None:
        units, bits = machine.units, machine.result_format.bits
        each = "frame" if machine.frames else "sample"
        self.valid = output(bit(f"a result is on offer; there is one for each {each}, in order"))
        self.ready = bit("the result is taken in a clock in which valid and ready are high")
        self.class_ = output(word(index_bits(machine.classes), "the answer"))
        self.sums = only_if(
            sends_results(machine) or not machine.serial,
            output(word(units * bits, f"{units} x {bits} bits, unit 0 lowest")),
        )
        self.updated = only_if(machine.learns, output(bit("1: the sample updated the weights")))
        gap = word(bits, "how far the answer's sum leads the next largest")
        self.gap = only_if(sends_results(machine), output(gap))


class Sums(Bundle):
    """A serial core keeps no sums for its result, and shows each as it is finished."""

    def __init__(self, machine: Machine) -> None:
        self.valid = output(bit("high for one clock for each unit, before the sample's result"))
        self.unit = output(below(machine.units, "the unit's number, from 0 up"))
        self.value = output(word(machine.result_format.bits, "its sum, in two's complement"))
        _keep_only_if(machine.serial, self)


class WeightAccess(Bundle):
    def __init__(self, machine: Machine) -> None:
        vectors, indices = machine.storage.vectors, "the input's number; the bias comes after them"
        if machine.tables:
            indices = f"the table's number times {1 << machine.tables.bits}, plus the address"
        if vectors:
            indices += ", and then a stored vector's count"
        self.valid = bit("asks to read or load a weight; hold the request until weight_ready")
        self.ready = output(bit("high for one clock when the access is done"))
        self.write = bit("1: load the weight; 0: only read it")
        self.unit = word(index_bits(machine.units), "the output unit's number")
        self.index = word(index_bits(machine.inputs + 1 + bool(vectors)), indices)
        last, bits = last_vector(machine), word_format(machine).bits
        which = f"0: the working weights; 1 to {last}: the rest of what the rule has learned"
        self.vector = only_if(last > 0, word(index_bits(last + 1), which))
        self.wdata = word(bits, "the weight to load")
        self.rdata = output(
            word(bits, "the weight as it was before any load; valid with weight_ready")
        )
        _keep_only_if(machine.learns, self)


class TrainingRun(Bundle):
    def __init__(self, epoch_bits: int) -> None:
        self.valid = bit("asks for a training run; hold it until train_ready")
        self.ready = output(bit("high for one clock when the run is over"))
        self.epochs = word(epoch_bits, "the most epochs to run; hold it until train_ready")
        self.converged = output(bit("1: the run's last epoch had nothing left to learn"))


class ScalingAccess(Bundle):
    def __init__(self, machine: Machine) -> None:
        scaling = machine.conditioning
        gain, offset = (scaling.gain_format.bits, scaling.offset_format.bits) if scaling else (1, 1)
        self.valid = bit("asks to rewrite an input's scaling; hold the request until it is ready")
        self.ready = output(bit("high for one clock when the scaling is rewritten"))
        self.index = word(index_bits(machine.sensors), "the input's number")
        self.gain = word(gain, "its new gain")
        self.offset = word(offset, "its new offset, in two's complement")
        _keep_only_if(machine.can_rescale, self)


class CorePorts(Clocked):
    """Of the bare core, which a bus hides. A port that this core lacks is fixed at zero."""

    def __init__(self, machine: Machine) -> None:
        super().__init__()
        learns, capacity, counts = machine.learns, machine.memory, machine.counter_bits
        trains, epoch_bits = capacity > 0, min(EPOCH_BITS, counts)
        traced = traced_weights(machine) * machine.weight_format.bits
        self.sample = Samples(machine)
        self.result = Results(machine)
        self.sum = Sums(machine)
        self.weight = WeightAccess(machine)
        self.update_count = only_if(
            learns, output(word(counts, "samples that updated since reset"))
        )
        self.saturation_count = only_if(
            learns, output(word(counts, "weight steps that were clipped since reset"))
        )
        changed, layout = "a row of weights", "that row; each unit's lanes, then its bias"
        if machine.serial:
            changed, layout = "a weight", "its new value"
        self.trace_valid = only_if(learns, output(bit(f"for benches: {changed} was just updated")))
        self.trace_weights = only_if(learns, output(word(traced, f"for benches: {layout}")))
        self.rate_shift = only_if(
            machine.has_rate_shift,
            word(RATE_SHIFT_BITS, "divides the rate by 2 to this power; change it only when idle"),
        )
        self.memory_clear = only_if(
            trains, bit("1: forget the stored samples; only between samples and runs")
        )
        self.memory_count = only_if(
            trains, output(word(index_bits(capacity + 1), f"samples stored, of {capacity}"))
        )
        self.train = _keep_only_if(trains, TrainingRun(epoch_bits))
        self.epoch_count = only_if(trains, output(word(epoch_bits, "epochs of this run so far")))
        self.trace_result = only_if(
            trains, output(bit("for benches: the result ports show a result of the training run"))
        )
        self.scaling = ScalingAccess(machine)
        self.clipped_count = only_if(
            machine.can_rescale, output(word(counts, "inputs that were clipped since reset"))
        )
        if machine.minimal:
            self._keep_minimal_ports()

    def _keep_minimal_ports(self) -> None:
        for name, signal in members("io", self):
            signal.is_fixed |= name not in MINIMAL_PORTS
        self.sample.ready = fixed(self.sample.ready, True)
        self.sample.valid.meaning = "1: here is a sample"
        self.sample.tags.label.meaning = "its correct class"
        self.result.valid.meaning = "1: here is a sample's result"


def traced_weights(machine: Machine) -> int:
    """How many weights the trace port shows at once."""
    return 1 if machine.serial else machine.units * (machine.lane_count + 1)


def named_ports(io: Bundle) -> list[Named]:
    """The signals of a top module, in the order of its port list."""
    named = {name: signal for name, signal in members("io", io) if not signal.is_fixed}
    order = list(named)
    if "sample_keep" in order:  # It is listed with the trainer's other ports.
        order.remove("sample_keep")
        order.insert(order.index("memory_clear"), "sample_keep")
    return [(name, named[name]) for name in order]


def port_table(io: Bundle) -> list[Port]:
    return [
        Port(
            name, "out" if s.is_output else "in", None if isinstance(s, Bit) else len(s), s.meaning
        )
        for name, s in named_ports(io)
    ]


def core_ports(machine: Machine) -> list[Port]:
    return port_table(CorePorts(machine))


def with_all_ports(machine: Machine) -> Machine:
    """The ordinary core that has a minimal one's timing. Any other is returned as it is."""
    if not machine.minimal:
        return machine
    return replace(machine, minimal=False, lanes=machine.inputs, pipeline=0)


def _keep_only_if(present: bool, ports: B) -> B:
    for signal in signals_in(ports):
        signal.is_fixed |= not present
    return ports
