"""Which core is at the other end, and whether it is the one that the host expects."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from mark1_driver.errors import BusError, RefusedError
from mark1_golden import Format, InputError, Machine
from mark1_golden.fingerprint import settings_fingerprint
from mark1_golden.limits import MAX_DELAY
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.registers import Kind, Register
from mark1_hdl.serial import serial_version

Identity = dict[str, int]
ReadWord = Callable[[int], Awaitable[int]]


async def identify(read_word: ReadWord, machine: Machine) -> Identity:
    """The core's own values of the constants that every core on this bus has."""
    first, *others = _constants(machine)
    if (word := await read_word(first.offset)) != first.value:
        raise BusError(f"the board is not a mark1 core of this version: its ID is {word:#010x}")
    return {"id": word} | await _fields(read_word, others)


async def counters(read_word: ReadWord, machine: Machine) -> dict[str, int]:
    """Those that a core like `machine` has, and that this one does not refuse."""
    found: dict[str, int] = {}
    for register in bus_of(machine).registers(machine):
        if register.name.endswith("_count"):
            with suppress(RefusedError):
                found |= await _fields(read_word, [register])
    return found


def _constants(machine: Machine) -> list[Register]:
    return [r for r in bus_of(machine).registers(machine) if r.kind is Kind.CONSTANT]


async def _fields(read_word: ReadWord, registers: Iterable[Register]) -> dict[str, int]:
    words = [(register, await read_word(register.offset)) for register in registers]
    return {f.name: (word & f.mask) >> f.low for r, word in words for f in r.fields}


def format_of(board: Identity, what: str) -> Format:
    return Format(board[f"{what}_bits"], board[f"{what}_frac"], bool(board[f"{what}_signed"]))


def as_built(
    machine: Machine,
    board: Identity,
    lowest: int,
    highest: int,
    *,
    any_state: bool = False,
    any_delay: bool = False,
) -> Machine:
    """The machine that is on the board, if it can serve raw inputs from `lowest` to `highest`.

    The board may be serial, or have other lanes, wider inputs, other weight bits or a larger
    trainer. With `any_state` it may have been built with other initial weights too, and with
    `any_delay` another delay.
    """
    inputs, weights = format_of(board, "input"), format_of(board, "weight")
    plain = not machine.layers
    shape = "{} inputs and {} classes".format
    # What the board has, what is needed, and whether the one will do for the other.
    needs = [
        (
            shape(board["inputs"], board["classes"]),
            shape(machine.sensors, machine.classes),
            (board["inputs"], board["classes"]) == (machine.sensors, machine.classes),
        ),
        (
            f"{inputs} inputs",
            f"{machine.sensor_format} inputs",
            inputs.frac == machine.sensor_format.frac
            and inputs.holds(lowest)
            and inputs.holds(highest),
        ),
        (
            f"{weights} weights",
            f"{machine.weight_format} weights",
            weights.frac == machine.weight_format.frac,
        ),
        (
            f"room for {board['capacity']:,} samples",
            f"room for {machine.memory:,}",
            board["capacity"] >= machine.memory,
        ),
    ]
    advice = "Give the data and options that it was built with, or run `mark1 build` again."
    for has, needed, fits in needs:
        if not fits:
            raise InputError(f"the board's core has {has}, and this run needs {needed}. {advice}")
    parallel = replace(machine, serial=False)
    built = replace(
        parallel,
        input_format=inputs if plain else machine.input_format,
        weight_format=weights,
        memory=board["capacity"],
        lanes=_lanes_behind(parallel, board["lanes"]) if machine.hidden_layers else board["lanes"],
    )
    if board["serial"]:
        built = serial_version(built) or built
    if any_delay and built.delay:
        delayed = (replace(built, delay=delay) for delay in range(1, MAX_DELAY + 1))
        built = next((m for m in delayed if settings_fingerprint(m) == board["settings"]), built)
    expected = {f.name: f.value for register in _constants(built) for f in register.fields}
    differing = {name for name, value in board.items() if value != expected[name]}
    if differing == {"fingerprint"}:
        if not any_state:
            raise InputError(f"the board's core has other initial weights. {advice}")
    elif differing:
        raise InputError(
            "the board's core has another rule, or other settings of it, or another delay, layer "
            f"or on-chip scaling, or an earlier mark1 built it. {advice}"
        )
    return built


def _lanes_behind(machine: Machine, port_lanes: int) -> int | None:
    """A board shows only its port's lanes. Any count behind a layer that gives those will do."""
    counts = range(1, machine.features + 1)
    return next((n for n in counts if replace(machine, lanes=n).port_lanes == port_lanes), None)
