"""The link through AXI4-Lite, by cocotbext-axi's manager."""

from collections.abc import Iterator
from typing import Any

import cocotb
from cocotb.triggers import RisingEdge
from cocotbext import axi  # type: ignore[import-untyped]
from cocotbext.axi.axil_channels import (  # type: ignore[import-untyped]
    AxiLiteAWTransaction,
    AxiLiteWTransaction,
)

from mark1_driver.errors import BusError
from mark1_golden import Machine
from mark1_sim.bench.script import Fault, Stalls
from mark1_sim.links.bus import EVERY_BYTE
from mark1_sim.links.mapped import MappedLink
from mark1_sim.links.pins import PinLink, harness

__all__ = ["connect", "harness"]

LITE_STALLS = 128
"""AXI4-Lite stalls no more than this, so that a command can arrive while samples are queued."""


def _check_response(response: int, access: str) -> None:
    if response != axi.AxiResp.OKAY:
        raise BusError(f"{access} got the response {response}, which is not OKAY")


class LiteManager(PinLink):
    """Reaches the registers on `s_axil`."""

    def __init__(self, top: Any, machine: Machine, seed: int) -> None:
        super().__init__(top, machine, seed)
        bus = axi.AxiLiteBus.from_prefix(top, "s_axil")
        self.manager, self._stalls = axi.AxiLiteMaster(bus, top.clk, top.rst), Stalls()
        cocotb.start_soon(self._check_stable("s_axil_b", "resp"))
        cocotb.start_soon(self._check_stable("s_axil_r", "resp", "data"))

    async def read_word(self, offset: int) -> int:
        response = await self._with_watchdog(self.manager.read(offset, 4, self._protection()))
        _check_response(response.resp, f"a read of register {offset:#04x}")
        return int.from_bytes(response.data, "little")

    async def write_word(self, offset: int, value: int, strobes: int = EVERY_BYTE) -> None:
        """On the manager's channels, since its own writes put zeros under a low strobe."""
        write = self.manager.write_if
        write.aw_channel.send_nowait(AxiLiteAWTransaction(awaddr=offset, awprot=self._protection()))
        write.w_channel.send_nowait(AxiLiteWTransaction(wdata=value, wstrb=strobes))
        response = await self._with_watchdog(write.b_channel.recv())
        _check_response(int(response.bresp), f"a write to register {offset:#04x}")

    def stall(self, stalls: Stalls) -> None:
        """Stalls every channel, independently."""
        if stalls == self._stalls:
            return
        self._stalls = stalls
        for channel, share in self._stalled_channels(stalls):
            channel.set_pause_generator(self._pauses(share) if share else None)
            channel.pause = False

    def _stalled_channels(self, stalls: Stalls) -> list[tuple[Any, int]]:
        write, read = self.manager.write_if, self.manager.read_if
        sources = [write.aw_channel, write.w_channel, read.ar_channel]
        sinks = [write.b_channel, read.r_channel]
        return [
            (channel, min(share, LITE_STALLS))
            for channels, share in zip((sources, sinks), stalls, strict=True)
            for channel in channels
        ]

    def _protection(self) -> int:
        return self._random.getrandbits(3)

    def _pauses(self, share: int) -> Iterator[bool]:
        while True:
            yield self._random.getrandbits(8) < share

    async def _check_stable(self, prefix: str, *payload: str) -> None:
        """While valid is high and ready is low, valid and the payload must not change."""
        valid, ready, *data = (getattr(self._top, prefix + n) for n in ("valid", "ready", *payload))
        held = None
        while True:
            if held is None and not valid.value:
                await RisingEdge(valid)
            await RisingEdge(self._top.clk)
            refused = valid.value and not ready.value and not self._top.rst.value
            if held is not None or refused:
                offer = [signal.value for signal in (valid, *data)]
                if held not in (None, offer):
                    self._fault = f"on {prefix}valid, {Fault.UNSTABLE}"
                held = offer if refused else None


class AxiLiteLink(LiteManager, MappedLink):
    """Samples and results go through the registers too."""


connect = AxiLiteLink.connect
