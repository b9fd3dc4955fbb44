"""The registers and their decoder, built from the map. Every bus reaches them the same way."""

from typing import get_type_hints

from myhdl import always, always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.registers import ADDRESS_BITS, WORD_BITS, Field, Kind
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import bitwise_or
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Reset, Sig, Word, bit, fixed, word
from mark1_hdl.ports import CorePorts, named_ports

INDEX_BITS = ADDRESS_BITS - 2
UNMAPPED, READ_ONLY, WRITABLE, WRITABLE_IF_IDLE = range(4)
RIGHTS = {Kind.CONSTANT: READ_ONLY, Kind.STATUS: READ_ONLY, Kind.ARGUMENT: WRITABLE_IF_IDLE}
STATELESS = (Kind.CONSTANT, Kind.PORT)
"""These need no flip-flops. A PORT, such as DATA, reads as zero, and its bus handles writes."""


class RegisterAccess(Bundle):
    """A bus pulses `start`, and holds its other inputs until `done`, three clocks later."""

    def __init__(self) -> None:
        self.start = bit("begins a register access; hold the rest until it is done")
        self.write = bit("1: write; 0: read")
        self.index = word(INDEX_BITS, "the register's offset, in words")
        self.wdata = word(WORD_BITS, "the value to write")
        self.strobes = word(WORD_BITS // 8, "the bytes to write")
        self.done = bit("high for one clock when the access is over")
        self.refused = bit("with done: the access was refused, and has changed nothing")
        self.rdata = word(WORD_BITS, "the value read, from `done` until the next read")


class Fields(Bundle):
    """A signal for each field of the map that can change. Those that logic reads are listed here,
    and are fixed at zero in a core that lacks them.
    """

    reset: Bit
    learning: Bit
    busy: Bit
    done: Bit
    dropped: Bit
    saturated: Bit
    refused: Bit
    on_done: Bit
    on_dropped: Bit
    on_saturated: Bit
    on_refused: Bit
    command: Word
    weight_in: Word
    weight_in_high: Word
    weight_out: Word
    weight_out_high: Word
    new_rate_shift: Word
    sample_count: Word
    dropped_count: Word
    bad_label_count: Word
    new_gain: Word
    new_gain_high: Word
    new_offset: Word
    new_offset_high: Word
    gap: Word
    gap_high: Word

    def __init__(self, machine: Machine, core: CorePorts, own: Bundle | None = None) -> None:
        """`own` has the signals of the fields that only this bus has."""
        kinds, ports = get_type_hints(Fields), dict(named_ports(core)) | vars(own or Bundle())
        for name, kind in kinds.items():
            setattr(self, name, fixed(bit() if kind is Bit else word(1)))
        changing = (r for r in bus_of(machine).registers(machine) if r.kind not in STATELESS)
        for name, _, bits, meaning, value in (f for register in changing for f in register.fields):
            if name in ports:
                setattr(self, name, ports[name])
            elif kinds.get(name) is Bit:
                setattr(self, name, bit(meaning, reset=bool(value)))
            else:
                setattr(self, name, word(bits, meaning, reset=value))

    def halves(self, name: str) -> list[Word]:
        """The fields that hold a number, the lowest first."""
        both = getattr(self, name), getattr(self, f"{name}_high")
        return [half for half in both if not half.is_fixed]


class Causes(Bundle):
    """Pulses of one clock. Each but `command` sets the bit of its name in the EVENTS register."""

    def __init__(self, dropped: Bit) -> None:
        self.command = bit("the COMMAND register is being written")
        self.done = bit("a command has ended")
        self.dropped = dropped
        self.saturated = bit("a weight step was clipped")
        self.refused = bit("a write was refused")


class FieldWrite(Bundle):
    def __init__(self) -> None:
        self.now = bit("1: write the selected register")
        self.mask = word(WORD_BITS, "the bits to write")
        self.ones = word(WORD_BITS, "the bits that are written as 1")


@block
def writable_field(
    core: CorePorts,
    kind: Kind,
    place: Field,
    selected: Bit,
    write: FieldWrite,
    value: Sig,
    cause: Bit,
) -> Logic:
    low, high = place.low, place.low + place.bits

    @always_seq(core.clk.posedge, core.rst)
    def setting() -> None:
        if write.now and selected:
            value.next = (value & ~write.mask[high:low]) | write.ones[high:low]

    @always_seq(core.clk.posedge, core.rst)
    def event() -> None:
        if cause:
            value.next = True
        elif write.now and selected and write.ones[low]:
            value.next = False

    @always_seq(core.clk.posedge, core.rst)
    def trigger() -> None:
        value.next = write.now and selected and write.ones[low]

    return {Kind.EVENT: event, Kind.TRIGGER: trigger}.get(kind, setting)


@module
def register_file(
    machine: Machine,
    rst: Reset,
    core: CorePorts,
    access: RegisterAccess,
    csr: Fields,
    cause: Causes,
) -> Logic:
    """The control and status registers, and their decoder.

    The core's reset clears the fields but not the decoder, so a write to RESET still completes.
    A read, or a write of no bytes, sets no event: an adapter from a wider bus adds such accesses
    to the neighbouring registers.

    rst: resets the decoder
    core_rst: resets the fields
    constant: the selected register's value if it is a constant, and else 0
    rights: 0: unmapped; 1: read-only; 2: writable; 3: writable unless a command is under way
    """
    table = {register.offset // 4: register for register in bus_of(machine).registers(machine)}
    slots = [table.get(index) for index in range(1 << INDEX_BITS)]
    rights_table = tuple(RIGHTS.get(r.kind, WRITABLE) if r else UNMAPPED for r in slots)
    constants = tuple(r.value if r and r.kind is Kind.CONSTANT else 0 for r in slots)
    changing = {index: r for index, r in table.items() if r.kind not in STATELESS}
    places = [(register, f) for register in changing.values() for f in register.fields]

    selected = {register.name: bit() for register in changing.values()}
    read = {f.name: word(f.low + f.bits) for _, f in places}
    rights, constant, write = word(2), word(WORD_BITS), FieldWrite()
    decoded, checked = bit("the access's second clock"), bit("its third clock")
    indices, selects = tuple(changing), list(selected.values())
    commanding = selected.get("command", fixed(bit()))
    values, lows = [getattr(csr, f.name) for _, f in places], tuple(f.low for _, f in places)
    shown, terms = [selected[register.name] for register, _ in places], list(read.values())

    @always_comb
    def look_up() -> None:
        rights.next = rights_table[access.index]
        constant.next = constants[access.index]

    @always_comb
    def spread_strobes() -> None:
        write.mask.next = (
            (0xFF000000 if access.strobes[3] else 0)
            | (0xFF0000 if access.strobes[2] else 0)
            | (0xFF00 if access.strobes[1] else 0)
            | (0xFF if access.strobes[0] else 0)
        )

    @always_comb
    def apply() -> None:
        write.ones.next = access.wdata & write.mask
        cause.refused.next = checked and access.refused and access.write and access.strobes != 0
        cause.command.next = write.now and commanding and access.strobes[0]

    @always_comb
    def show() -> None:
        for i in range(len(terms)):
            terms[i].next = values[i] << lows[i] if shown[i] else 0

    @always_seq(core.clk.posedge, rst)
    def sequence() -> None:
        decoded.next = access.start
        checked.next = decoded
        write.now.next = decoded and access.write and not access.refused
        access.done.next = checked
        if checked and not access.write:
            access.rdata.next = constant | bitwise_or(terms)

    @always(core.clk.posedge)
    def answer() -> None:
        if access.start:
            for i in range(len(selects)):
                selects[i].next = access.index == indices[i]
            if access.write:
                access.refused.next = rights < WRITABLE or (rights == WRITABLE_IF_IDLE and csr.busy)
            else:
                access.refused.next = rights == UNMAPPED

    return (
        look_up,
        sequence,
        show,
        answer,
        spread_strobes,
        apply,
        [
            writable_field(
                core, r.kind, f, select, write, value, getattr(cause, f.name, fixed(bit()))
            )
            for (r, f), select, value in zip(places, shown, values, strict=True)
            if r.kind is not Kind.STATUS
        ],
    )
