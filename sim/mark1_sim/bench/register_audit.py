"""Checks a bus's registers against the register map, with random accesses to any address."""

import random

from mark1_driver.errors import BusError, RefusedError
from mark1_hdl.buses.registers import ADDRESS_BITS, WORD_BITS, Kind, Register
from mark1_sim.links.bus import EVERY_BYTE, BusLink

OFFSETS = range(0, 1 << ADDRESS_BITS, WORD_BITS // 8)
RANDOM_ACCESSES = 6
ACTIONS = ("reset", "command")
"""Writing these does more than change a register, so the scripts test them instead."""
SELECTS = {"sum_unit": ("sum", "sum_high")}
"""Writing the one changes what the others show, which the scripts check too."""


class RegisterAudit:
    """Needs an idle core, and ends by resetting it. Raises `BusError` at the first difference."""

    def __init__(self, link: BusLink, seed: int) -> None:
        self._link, self._random = link, random.Random(seed)
        self._table = {register.offset: register for register in link.registers}
        self._changing = [r for r in self._table.values() if r.kind is not Kind.CONSTANT]
        self._words = {offset: register.value for offset, register in self._table.items()}
        self._refused = next(
            ((r.offset, f.mask) for r in self._changing for f in r.fields if f.name == "refused"),
            None,
        )
        """The offset and the bit of the event, on a bus that has no other way to refuse."""

    async def run(self, addresses: int = RANDOM_ACCESSES) -> None:
        """Writes to each register that a host may change, and to this many other `addresses`."""
        pick = self._random
        # The scoreboard checks the values that earlier tests left. Reserved bits must be zero.
        await self._note(self._changing)

        targets = [r.offset for r in self._changing if r.kind is not Kind.STATUS] * 2
        targets += pick.sample(OFFSETS, addresses)
        for offset in pick.sample(targets, len(targets)):
            partial = self._link.has_strobes and pick.random() < 0.5
            strobes = pick.randrange(EVERY_BYTE) if partial else EVERY_BYTE
            await self._write(offset, pick.getrandbits(WORD_BITS), strobes)
            await self._compare("after a write to it", [offset])
        await self._compare("after writes to others", [r.offset for r in self._changing])

        await self._link.write(reset=1)
        self._words = {offset: register.value for offset, register in self._table.items()}
        await self._compare("after RESET", [r.offset for r in self._changing])

    async def _note(self, registers: list[Register]) -> None:
        for register in registers:
            word = await self._link.read_word(register.offset)
            self._words[register.offset] = word & _fields(register)

    async def _write(self, offset: int, value: int, strobes: int) -> None:
        register = self._table.get(offset)
        if register and register.kind is Kind.PORT:
            return
        mask = sum(0xFF << 8 * byte for byte in range(WORD_BITS // 8) if strobes >> byte & 1)
        if register and register.name in ACTIONS and mask & _fields(register):
            if register.kind is not Kind.TRIGGER:
                return
            value &= ~_fields(register)
        writable = register and register.kind not in (Kind.CONSTANT, Kind.STATUS)
        try:
            await self._link.write_word(offset, value, strobes)
        except RefusedError:
            if writable:
                raise
            return
        if not (register and writable):
            if strobes:
                await self._expect_refusal(f"a write to {self._name(offset)}")
            return
        self._words[offset] = _written(register, self._words[offset], value, mask)
        await self._note([r for r in self._changing if r.name in SELECTS.get(register.name, ())])

    async def _expect_refusal(self, access: str) -> None:
        """The event must be set. It is then cleared, so that it can show the next."""
        if not self._refused:
            raise BusError(f"{access} should have been refused")
        offset, event = self._refused
        self._words[offset] |= event
        await self._compare(f"after {access}", [offset])
        await self._write(offset, event, EVERY_BYTE)

    async def _compare(self, when: str, offsets: list[int]) -> None:
        for offset in offsets:
            try:
                word = await self._link.read_word(offset)
            except RefusedError:
                word = None
            if word != (expected := self._words.get(offset, 0 if self._refused else None)):
                wanted, got = ("a refusal" if w is None else f"{w:#x}" for w in (expected, word))
                raise BusError(f"{when}, {self._name(offset)}: expected {wanted}, got {got}")
        self._compare_interrupt()

    def _compare_interrupt(self) -> None:
        words = {self._table[offset].name: word for offset, word in self._words.items()}
        expected = bool(words["events"] & words["irq_enable"])
        if self._link.interrupted() not in (None, expected):
            state = f"EVENTS at {words['events']:#x} and IRQ_ENABLE at {words['irq_enable']:#x}"
            raise BusError(f"with {state}, irq should be {int(expected)}")

    def _name(self, offset: int) -> str:
        register = self._table.get(offset)
        return register.name.upper() if register else f"the unmapped address {offset:#04x}"


def _written(register: Register, old: int, value: int, mask: int) -> int:
    if register.kind is Kind.EVENT:
        return old & ~(value & mask)
    return (old & ~mask | value & mask) & _fields(register)


def _fields(register: Register) -> int:
    return sum(field.mask for field in register.fields)
