"""The register map: the one table behind the decoder, the C header, the docs and the benches.

A register has the same offset in every core. One that a core has no use for is not mapped.
A field that is named after a port of the core is that port.
"""

from collections import defaultdict
from enum import Enum, IntEnum
from typing import NamedTuple

from mark1_golden import Format, Machine
from mark1_golden.fingerprint import fingerprint, settings_fingerprint
from mark1_hdl.parts.signals import index_bits
from mark1_hdl.ports import WeightAccess, core_ports

MAGIC = 0x4D4B3101
"""The letters MK1, and the version of this map."""
MEMORY_MAP_MAGIC = 0x4D4B3102
"""Version 2 is that of the buses in a processor's address space."""
ADDRESS_BITS = 8
WORD_BITS = 32
GAP = 0x78


class Kind(Enum):
    CONSTANT = "constant"
    STATUS = "read"
    SETTING = "read, write"
    ARGUMENT = "read, write unless busy"
    EVENT = "read, write 1 to clear"
    TRIGGER = "write 1"
    PORT = "write"


class Command(IntEnum):
    READ_WEIGHT = 0
    LOAD_WEIGHT = 1
    SET_RATE = 2
    TRAIN = 3
    FORGET = 4
    SET_SCALING = 5


class Field(NamedTuple):
    name: str
    low: int
    bits: int
    meaning: str
    value: int = 0
    """After reset."""

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1 << self.low


class Register(NamedTuple):
    offset: int
    name: str
    kind: Kind
    fields: tuple[Field, ...]

    @property
    def value(self) -> int:
        return sum(field.value << field.low for field in self.fields)


def commands_of(machine: Machine) -> list[Command]:
    needs = {
        Command.SET_RATE: machine.has_rate_shift,
        Command.TRAIN: machine.memory,
        Command.FORGET: machine.memory,
        Command.SET_SCALING: machine.can_rescale,
    }
    return [command for command in Command if needs.get(command, machine.learns)]


def registers(machine: Machine, magic: int = MAGIC, *events: Field) -> list[Register]:
    work = _commands(machine) + _counters(machine) + _scaling(machine)
    return identity(machine, magic) + _control(machine, events) + work


def memory_map(machine: Machine) -> list[Register]:
    """For a bus that cannot safely answer with an error, and so reports a refusal by an event."""
    refused = Field("refused", 3, 1, "a write was refused, and changed nothing else")
    return registers(machine, MEMORY_MAP_MAGIC, refused)


def gap_registers(machine: Machine) -> list[Register]:
    """For a bus whose results do not carry their gap."""
    gap = "the latest result's largest sum minus the second largest, or a single sum's magnitude"
    return number(GAP, "gap", Kind.STATUS, machine.result_format.bits, gap)


def identity(machine: Machine, magic: int = MAGIC) -> list[Register]:
    """The registers that every core has, with the same fields."""

    def constant(offset: int, name: str, *fields: Field) -> Register:
        return Register(offset, name, Kind.CONSTANT, fields)

    def format_of(offset: int, name: str, form: Format, *more: Field) -> Register:
        return constant(
            offset,
            f"{name}_format",
            Field(f"{name}_bits", 0, 8, "the width, including any sign bit", form.bits),
            Field(f"{name}_frac", 8, 8, "bits below the binary point", form.frac),
            Field(f"{name}_signed", 16, 1, "1: two's complement", int(form.signed)),
            *more,
        )

    serial = Field("serial", 17, 1, "1: one multiplier makes every sum", int(machine.serial))
    checksum = "a checksum of the settings and the initial state"
    same = "the same checksum, without the state that a host can load"
    return [
        constant(0x00, "id", Field("id", 0, 32, "MK1 in ASCII, and the map's version", magic)),
        constant(0x04, "fingerprint", Field("fingerprint", 0, 32, checksum, fingerprint(machine))),
        constant(
            0x08,
            "sample",
            Field("inputs", 0, 16, "values in a sample", machine.sensors),
            Field("lanes", 16, 16, "values in a beat", machine.port_lanes),
        ),
        constant(
            0x0C,
            "size",
            Field("classes", 0, 12, "the number of classes", machine.classes),
            Field("capacity", 12, 20, "samples that the trainer can hold", machine.memory),
        ),
        format_of(0x10, "input", machine.sensor_format),
        format_of(0x14, "weight", machine.weight_format),
        format_of(0x18, "sum", machine.result_format, serial),
        constant(0x1C, "settings", Field("settings", 0, 32, same, settings_fingerprint(machine))),
    ]


def register_of(offset: int, name: str, kind: Kind, *fields: Field) -> list[Register]:
    """Leaves out the fields that have no bits in this core, and the register if none has any."""
    present = tuple(field for field in fields if field.bits > 0)
    return [Register(offset, name, kind, present)] if present else []


def number(
    offset: int, name: str, kind: Kind, bits: int, meaning: str, value: int = 0
) -> list[Register]:
    """A register that is one number, and a second for its high bits if they need one."""
    low = Field(name, 0, min(bits, WORD_BITS), meaning, value)
    high = Field(f"{name}_high", 0, bits - WORD_BITS, "its bits from 32 up")
    return register_of(offset, name, kind, low) + register_of(offset + 4, high.name, kind, high)


def whole_words(bits: int) -> int:
    """The width of a number that is sign-extended to fill its registers."""
    return bits + -bits % WORD_BITS


def _control(machine: Machine, more_events: tuple[Field, ...]) -> list[Register]:
    learns, trains = int(machine.learns), int(machine.memory > 0)
    events = [
        Field("done", 0, int(machine.has_commands), "a command has ended"),
        Field("dropped", 1, 1, "a damaged sample or frame was dropped"),
        Field("saturated", 2, learns, "a weight step was clipped"),
        *more_events,
    ]
    enables = [e._replace(name=f"on_{e.name}", meaning=f"raise irq on `{e.name}`") for e in events]
    status = [
        Field("busy", 0, int(machine.has_commands), "a command is under way"),
        Field("train_converged", 1, trains, "the last epoch had nothing left to learn"),
    ]
    resets = "resets the weights and every register to their initial values"
    learning = "0: learning is off, whatever a sample's flags say"
    return [
        *number(0x20, "reset", Kind.TRIGGER, 1, resets),
        *number(0x24, "learning", Kind.SETTING, learns, learning, value=1),
        *register_of(0x28, "status", Kind.STATUS, *status),
        *register_of(0x2C, "events", Kind.EVENT, *events),
        *register_of(0x30, "irq_enable", Kind.SETTING, *enables),
    ]


def _commands(machine: Machine) -> list[Register]:
    """COMMAND, its arguments and its results. `bits` is 0 for a port that this core lacks."""
    bits = defaultdict(int, {port.name: port.width for port in core_ports(machine)})
    weight, shift, argument = bits["weight_wdata"], bits["rate_shift"], Kind.ARGUMENT
    codes = ", ".join(f"{command.value} {command.name}" for command in commands_of(machine))
    starts = f"writing a code starts that command: {codes}"
    address = [
        Field("weight_index", 0, bits["weight_index"], WeightAccess(machine).index.meaning),
        Field("weight_unit", 16, bits["weight_unit"], "the output unit"),
    ]
    vectors = "0: the working weights; 1 and up: the rule's other learned state"
    new_shift = "the value that SET_RATE gives RATE_SHIFT"
    extended = "the weight read, sign-extended"

    def port(offset: int, name: str, kind: Kind, meaning: str) -> list[Register]:
        return number(offset, name, kind, bits[name], meaning)

    return [
        *number(0x34, "command", argument, 3 * machine.has_commands, starts),
        *register_of(0x38, "weight_address", argument, *address),
        *port(0x3C, "weight_vector", argument, vectors),
        *number(0x40, "weight_in", argument, weight, "the weight to load"),
        *number(0x48, "weight_out", Kind.STATUS, whole_words(weight), extended),
        *number(0x50, "new_rate_shift", argument, shift, new_shift),
        *port(0x54, "rate_shift", Kind.STATUS, "the rate is divided by 2 to this power"),
        *port(0x58, "train_epochs", argument, "the most epochs that TRAIN runs"),
        *port(0x5C, "epoch_count", Kind.STATUS, "epochs of the latest run"),
        *port(0x60, "memory_count", Kind.STATUS, "samples that the trainer holds"),
    ]


def _counters(machine: Machine) -> list[Register]:
    bits, status = machine.counter_bits, Kind.STATUS
    if_learning = bits * machine.learns
    bad_labels = "samples not learned or stored, because their label was invalid"
    return [
        *number(0x64, "sample_count", status, bits, "samples accepted"),
        *number(0x68, "dropped_count", status, bits, "damaged samples or frames that were dropped"),
        *number(0x6C, "update_count", status, if_learning, "samples that updated the weights"),
        *number(0x70, "saturation_count", status, if_learning, "weight steps clipped"),
        *number(0x74, "bad_label_count", status, if_learning, bad_labels),
    ]


def _scaling(machine: Machine) -> list[Register]:
    if not (scaling := machine.conditioning):
        return []
    gain, offset, argument = scaling.gain_format, scaling.offset_format, Kind.ARGUMENT
    formula = f"an input is (reading x gain - offset) / 2^{scaling.frac}, rounded and clipped"
    its_offset = "the offset in that formula, in two's complement"
    index = index_bits(machine.sensors)
    return [
        *number(0xA0, "clipped_count", Kind.STATUS, machine.counter_bits, "inputs clipped"),
        *number(0xA4, "scaling_index", argument, index, "the input that SET_SCALING changes"),
        *number(0xA8, "new_gain", argument, gain.bits, formula),
        *number(0xB0, "new_offset", argument, offset.bits, its_offset),
    ]
