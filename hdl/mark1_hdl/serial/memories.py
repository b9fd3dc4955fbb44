"""A serial core's two memories: one for the sample, and one for the weights of all units."""

from itertools import chain

from myhdl import always, always_comb, concat

from mark1_golden import Machine
from mark1_hdl.families.block_rams import LUT_RAM_ROWS, Memory
from mark1_hdl.parts.banked_rom import banked_rom, rom_banks
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.ram import ram
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Word, below, bit, like, only_if, signed
from mark1_hdl.ports import CorePorts, WeightAccess
from mark1_hdl.serial.control import Control


def initial_contents(machine: Machine) -> tuple[int, ...]:
    """Unit after unit, with no gap between them."""
    return tuple(chain(*(row[: machine.weights_per_unit] for row in machine.initial_weights)))


def weight_memories(machine: Machine) -> list[Memory]:
    """A RAM if the core learns, and a ROM unless every initial weight is zero."""
    depth, bits = machine.units * machine.weights_per_unit, machine.weight_format.bits
    ram = Memory(depth, bits, in_block_ram=depth > LUT_RAM_ROWS)
    contents = initial_contents(machine)
    return [ram] * machine.learns + rom_banks(contents) * any(contents)


class WeightMemory(Bundle):
    """A weight is read in one clock, and can be replaced in the next."""

    def __init__(self, machine: Machine) -> None:
        bits, learns = machine.weight_format.bits, machine.learns
        self.address = below(machine.units * machine.weights_per_unit, "of the weight to read")
        self.read = bit("1: read that weight")
        self.weight = signed(bits, "the weight that was read in the last clock")
        self.write = only_if(learns, bit("1: replace that weight"))
        self.new_weight = only_if(learns, signed(bits, "what replaces it"))


@module
def sample_memory(machine: Machine, io: CorePorts, control: Control, feature: Word) -> Logic:
    """Holds the sample, which every unit needs again. It is read one clock ahead, so that an input
    is there as soon as its index is.

    feature: the sample's value at the index
    """
    depth, wanted = machine.weights_per_sample, bit()
    write_address, read_address = below(depth), below(depth)

    @always_comb
    def address() -> None:
        write_address.next = wrapped(control.index) if depth > 1 else 0
        read_address.next = wrapped(control.next_index) if depth > 1 else 0
        wanted.next = not control.restoring

    return address, ram(
        io.clk,
        depth,
        write=control.taking,
        write_address=write_address,
        write_data=io.sample.data,
        read=wanted,
        read_address=read_address,
        read_data=feature,
        in_block_ram=depth > LUT_RAM_ROWS,
    )


@module
def weight_address(
    machine: Machine, control: Control, feature: Word, port: WeightAccess, address: Word
) -> Logic:
    """Finds a weight in the memory, for the state machine or for the weight port.

    feature: behind tables, the row that the sample addresses in the table at the index
    address: where the weight is
    """
    has_tables, each = machine.tables is not None, machine.weights_per_unit
    unit, place = like(control.unit, ""), below(each, "the weight's number within its unit")
    starts = tuple(min(n, machine.units - 1) * each for n in range(unit.max))
    start = only_if(machine.units > 1, like(address, "the address of the unit's first weight"))

    @always_comb
    def choose() -> None:
        unit.next = port.unit if control.accessing else control.unit
        if control.accessing:
            place.next = wrapped(port.index)
        elif has_tables and not control.restoring:
            place.next = wrapped(concat(control.index, feature))
        else:
            place.next = control.index

    @always_comb
    def look_up() -> None:
        start.next = starts[unit]

    @always_comb
    def add() -> None:
        address.next = start + place

    return choose, [] if start.is_fixed else look_up, add


@module
def weight_memory(machine: Machine, clk: Bit, restoring: Bit, memory: WeightMemory) -> Logic:
    """The weights of all units, in one RAM. After a reset, the initial weights are copied into it.

    restoring: 1: give the weight at this address its initial value
    """
    contents = initial_contents(machine)
    write, write_data = bit(), like(memory.weight, "")
    write_address = like(memory.address, "the address of the last clock")
    copying = bit("the initial weight has been read, and is written")
    initial = only_if(any(contents), like(memory.weight, "that initial weight"))

    @always(clk.posedge)
    def follow() -> None:
        write_address.next = memory.address
        copying.next = restoring

    @always_comb
    def choose() -> None:
        write.next = copying or memory.write
        write_data.next = initial if copying else memory.new_weight

    return (
        follow,
        choose,
        [] if initial.is_fixed else banked_rom(clk, contents, restoring, memory.address, initial),
        ram(
            clk,
            len(contents),
            write=write,
            write_address=write_address,
            write_data=write_data,
            read=memory.read,
            read_address=memory.address,
            read_data=memory.weight,
            in_block_ram=len(contents) > LUT_RAM_ROWS,
        ),
        probes(write_address=write_address, initial=initial),
    )


@module
def frozen_weights(machine: Machine, clk: Bit, memory: WeightMemory) -> Logic:
    """The weights of all units, in one ROM."""
    return banked_rom(clk, initial_contents(machine), memory.read, memory.address, memory.weight)
