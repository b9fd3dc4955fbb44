"""The registers and their decoder, built from the map. Every bus reaches them the same way."""

from myhdl import always, always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.buses.registers import ADDRESS_BITS, WORD_BITS, Field, Kind, registers
from mark1_hdl.parts.signals import Bundle, Logic, Sig, bit, word

INDEX_BITS = ADDRESS_BITS - 2
UNMAPPED, READ_ONLY, WRITABLE, WRITABLE_IF_IDLE = range(4)
RIGHTS = {Kind.CONSTANT: READ_ONLY, Kind.STATUS: READ_ONLY, Kind.ARGUMENT: WRITABLE_IF_IDLE}


def access_signals() -> Bundle:
    """A bus pulses `start`, and holds its other inputs until `done`, three clocks later.

    `rdata` and `refused` are valid with `done`. A refused access has changed nothing.
    """
    asked = Bundle(start=bit(), write=bit(), index=word(INDEX_BITS))
    asked = asked.replace(wdata=word(WORD_BITS), strobes=word(WORD_BITS // 8))
    return asked.replace(done=bit(), refused=bit(), rdata=word(WORD_BITS))


def field_signals(machine: Machine, core: Bundle) -> Bundle:
    """A signal for each field that can change."""
    return Bundle(
        **{
            f.name: getattr(core, f.name) if f.name in vars(core) else word(f.bits, f.value)
            for register in registers(machine)
            if register.kind is not Kind.CONSTANT
            for f in register.fields
        }
    )


@block
def stored(
    clk: Sig,
    rst: Sig,
    kind: Kind,
    place: Field,
    selected: Sig,
    store: Bundle,
    value: Sig,
    cause: Sig,
) -> Logic:
    """One field that the bus can write. Only the bits in `store.mask` are written."""
    low, high = place.low, place.low + place.bits

    @always_seq(clk.posedge, rst)
    def setting() -> None:
        if store.now and selected:
            value.next = (value & ~store.mask[high:low]) | store.ones[high:low]

    @always_seq(clk.posedge, rst)
    def event() -> None:
        if cause:
            value.next = 1
        elif store.now and selected and store.ones[low]:
            value.next = 0

    @always_seq(clk.posedge, rst)
    def trigger() -> None:
        value.next = store.now and selected and store.ones[low]

    return {Kind.EVENT: event, Kind.TRIGGER: trigger}.get(kind, setting)


@block
def selector(one_hot: Sig, place: int, selected: Sig) -> Logic:
    @always_comb
    def pick() -> None:
        selected.next = one_hot[place]

    return pick


@block
def shown(selected: Sig, value: Sig, low: int, others: Sig, read: Sig) -> Logic:
    @always_comb
    def show() -> None:
        read.next = others | (value << low) if selected else others

    return show


@block
def register_file(
    machine: Machine, rst: Sig, core: Bundle, access: Bundle, fields: Bundle, causes: Bundle
) -> Logic:
    """`causes` sets each event, and `causes.command` goes high to say that COMMAND is written.

    The fields follow the core's reset. An access outlasts it, since it may be what asked for it.
    """
    clk, table = core.clk, {r.offset // 4: r for r in registers(machine)}
    slots = [table.get(index) for index in range(1 << INDEX_BITS)]
    rights = tuple(RIGHTS.get(r.kind, WRITABLE) if r else UNMAPPED for r in slots)
    constants = tuple(r.value if r and r.kind is Kind.CONSTANT else 0 for r in slots)
    changing = [r for r in table.values() if r.kind is not Kind.CONSTANT]
    selected = Bundle(**{register.name: bit() for register in changing})
    codes = tuple(1 << changing.index(r) if r in changing else 0 for r in slots)
    code, one_hot = word(len(changing)), word(len(changing))
    busy, commanding = getattr(fields, "busy", False), getattr(selected, "command", False)
    right, decoded, judged = word(2), bit(), bit()
    store = Bundle(now=bit(), mask=word(WORD_BITS), ones=word(WORD_BITS))
    reads, logic = [word(WORD_BITS)], []
    fixed = reads[0]

    for place, register in enumerate(changing):
        own = getattr(selected, register.name)
        logic.append(selector(one_hot, place, own))
        for f in register.fields:
            value, cause = getattr(fields, f.name), getattr(causes, f.name, None)
            reads.append(word(WORD_BITS))
            logic.append(shown(own, value, f.low, *reads[-2:]))
            if register.kind is not Kind.STATUS:
                logic.append(stored(clk, core.rst, register.kind, f, own, store, value, cause))
    read = reads[-1]

    @always_comb
    def look_up() -> None:
        right.next = rights[int(access.index)]
        code.next = codes[int(access.index)]
        fixed.next = constants[int(access.index)]

    @always_comb
    def spread() -> None:
        for i in range(WORD_BITS):
            store.mask.next[i] = access.strobes[i >> 3]

    @always_comb
    def apply() -> None:
        store.ones.next = access.wdata & store.mask
        causes.command.next = store.now and commanding and access.strobes[0]

    @always_seq(clk.posedge, rst)
    def sequence() -> None:
        decoded.next = access.start
        judged.next = decoded
        store.now.next = decoded and access.write and not access.refused
        access.done.next = judged

    @always(clk.posedge)
    def answer() -> None:
        if access.start:
            one_hot.next = code
            if access.write:
                access.refused.next = right < WRITABLE or (right == WRITABLE_IF_IDLE and busy != 0)
            else:
                access.refused.next = right == UNMAPPED
        if judged:
            access.rdata.next = read

    return look_up, spread, apply, sequence, answer, logic
