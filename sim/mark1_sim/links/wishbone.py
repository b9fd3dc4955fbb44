"""The link through Wishbone, by cocotbext-wishbone's master."""

from typing import Any

from cocotbext.wishbone.driver import WBOp, WishboneMaster  # type: ignore[import-untyped]

from mark1_driver.errors import BusError
from mark1_golden import Machine
from mark1_sim.bench.script import Stalls
from mark1_sim.links.bus import EVERY_BYTE
from mark1_sim.links.mapped import MappedLink
from mark1_sim.links.pins import harness

__all__ = ["connect", "harness"]

PINS = {name: name for name in ("cyc", "stb", "we", "adr", "ack")}
PINS |= {"datwr": "dat_w", "datrd": "dat_r"}


class WishboneLink(MappedLink):
    def __init__(self, top: Any, machine: Machine, seed: int) -> None:
        super().__init__(top, machine, seed)
        self.master = WishboneMaster(top, "wb", top.clk, signals_dict=PINS)
        self._most_idle = 0

    def stall(self, stalls: Stalls) -> None:
        """A master can only wait between CYC and STB."""
        self._most_idle = stalls.source // 32

    async def read_word(self, offset: int) -> int:
        value = await self._cycle(offset, None, EVERY_BYTE)
        if not value.is_resolvable:
            raise BusError(f"register {offset:#04x} has X or Z bits")
        return int(value)

    async def write_word(self, offset: int, value: int, strobes: int = EVERY_BYTE) -> None:
        await self._cycle(offset, value, strobes)

    async def _cycle(self, offset: int, value: int | None, strobes: int) -> Any:
        transfer = WBOp(offset // 4, value, self._random.randint(0, self._most_idle), strobes)
        (reply,) = await self._with_watchdog(self.master.send_cycle([transfer]))
        return reply.datrd


connect = WishboneLink.connect
