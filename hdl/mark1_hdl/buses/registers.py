"""The register map: the one table behind the decoder, the C header, the docs and the benches.

A register has the same offset in every core. One that a core has no use for is not mapped.
A field that is named after a port of the core is that port.
"""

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
    every = *identity(machine, magic), *_control(machine, events), *_work(machine)
    every += tuple(_scaling(machine))
    return [register for register in every if register.fields]


def memory_map(machine: Machine) -> list[Register]:
    """For a bus that cannot safely answer with an error, and so reports a refusal by an event."""
    refused = Field("refused", 3, 1, "a write was refused, and changed nothing else")
    return registers(machine, MEMORY_MAP_MAGIC, refused)


def gap_registers(machine: Machine) -> list[Register]:
    """For a bus whose results do not carry their gap."""
    meaning = (
        "the latest result's largest sum minus the second largest, or a single sum's magnitude"
    )
    return _halves(GAP, "gap", Kind.STATUS, machine.result_format.bits, meaning)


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


def register_of(offset: int, name: str, kind: Kind, *fields: Field) -> Register:
    """Leaves out the fields that have no bits in this core."""
    return Register(offset, name, kind, tuple(field for field in fields if field.bits > 0))


def one_field(
    offset: int, name: str, kind: Kind, bits: int, meaning: str, value: int = 0
) -> Register:
    """A register of one field, which has its name."""
    return register_of(offset, name, kind, Field(name, 0, bits, meaning, value))


def _halves(offset: int, name: str, kind: Kind, bits: int, meaning: str) -> list[Register]:
    """A number, which goes on in a second register if it has to."""
    low = one_field(offset, name, kind, min(bits, WORD_BITS), meaning)
    high = one_field(offset + 4, f"{name}_high", kind, bits - WORD_BITS, "its bits from 32 up")
    return [half for half in (low, high) if half.fields]


def _scaling(machine: Machine) -> list[Register]:
    if not (scaling := machine.conditioning):
        return []
    gain, offset, argument = scaling.gain_format, scaling.offset_format, Kind.ARGUMENT
    formula = f"an input is (reading x gain - offset) / 2^{scaling.frac}, rounded and clipped"
    return [
        one_field(0xA0, "clipped_count", Kind.STATUS, machine.counter_bits, "inputs clipped"),
        one_field(
            0xA4,
            "scaling_index",
            argument,
            index_bits(machine.sensors),
            "the input that SET_SCALING changes",
        ),
        *_halves(0xA8, "new_gain", argument, gain.bits, formula),
        *_halves(
            0xB0,
            "new_offset",
            argument,
            offset.bits,
            "the offset in that formula, in two's complement",
        ),
    ]


def _control(machine: Machine, more_events: tuple[Field, ...]) -> list[Register]:
    learns, trains = int(machine.learns), int(machine.memory > 0)
    events = [
        Field("done", 0, int(machine.has_commands), "a command has ended"),
        Field("dropped", 1, 1, "a damaged sample or frame was dropped"),
        Field("saturated", 2, learns, "a weight step was clipped"),
        *more_events,
    ]
    enables = [e._replace(name=f"on_{e.name}", meaning=f"raise irq on `{e.name}`") for e in events]
    return [
        one_field(
            0x20,
            "reset",
            Kind.TRIGGER,
            1,
            "resets the weights and every register to their initial values",
        ),
        one_field(
            0x24,
            "learning",
            Kind.SETTING,
            learns,
            "0: learning is off, whatever a sample's flags say",
            1,
        ),
        register_of(
            0x28,
            "status",
            Kind.STATUS,
            Field("busy", 0, int(machine.has_commands), "a command is under way"),
            Field("train_converged", 1, trains, "the last epoch had nothing left to learn"),
        ),
        register_of(0x2C, "events", Kind.EVENT, *events),
        register_of(0x30, "irq_enable", Kind.SETTING, *enables),
    ]


def _work(machine: Machine) -> list[Register]:
    ports = {port.name: port.width for port in core_ports(machine)}
    learns, index_meaning = int(machine.learns), WeightAccess(machine).index.meaning
    weight = ports.get("weight_wdata", 0)
    wide = WORD_BITS if weight > WORD_BITS else 0
    codes = ", ".join(f"{command.value} {command.name}" for command in commands_of(machine))

    def port(offset: int, name: str, kind: Kind, meaning: str) -> Register:
        return one_field(offset, name, kind, ports.get(name, 0), meaning)

    argument, status = Kind.ARGUMENT, Kind.STATUS
    return [
        one_field(
            0x34,
            "command",
            argument,
            3 * machine.has_commands,
            f"writing a code starts that command: {codes}",
        ),
        register_of(
            0x38,
            "weight_address",
            argument,
            Field("weight_index", 0, ports.get("weight_index", 0), index_meaning),
            Field("weight_unit", 16, ports.get("weight_unit", 0), "the output unit"),
        ),
        port(
            0x3C,
            "weight_vector",
            argument,
            "0: the working weights; 1 and up: the rule's other learned state",
        ),
        one_field(0x40, "weight_in", argument, min(weight, WORD_BITS), "the weight to load"),
        one_field(0x44, "weight_in_high", argument, weight - WORD_BITS, "its bits from 32 up"),
        one_field(0x48, "weight_out", status, WORD_BITS * learns, "the weight read, sign-extended"),
        one_field(0x4C, "weight_out_high", status, wide, "its bits from 32 up"),
        one_field(
            0x50,
            "new_rate_shift",
            argument,
            ports.get("rate_shift", 0),
            "the value that SET_RATE gives RATE_SHIFT",
        ),
        port(0x54, "rate_shift", status, "the rate is divided by 2 to this power"),
        port(0x58, "train_epochs", argument, "the most epochs that TRAIN runs"),
        port(0x5C, "epoch_count", status, "epochs of the latest run"),
        port(0x60, "memory_count", status, "samples that the trainer holds"),
        one_field(0x64, "sample_count", status, machine.counter_bits, "samples accepted"),
        one_field(
            0x68,
            "dropped_count",
            status,
            machine.counter_bits,
            "damaged samples or frames that were dropped",
        ),
        port(0x6C, "update_count", status, "samples that updated the weights"),
        port(0x70, "saturation_count", status, "weight steps clipped"),
        one_field(
            0x74,
            "bad_label_count",
            status,
            machine.counter_bits * learns,
            "samples not learned or stored, because their label was invalid",
        ),
    ]
