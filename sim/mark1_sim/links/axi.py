"""The link through AXI, by cocotbext-axi's manager, source and sink."""

from collections import deque
from typing import Any

import cocotb
from cocotb.triggers import ClockCycles, Event
from cocotbext import axi  # type: ignore[import-untyped]

from mark1_golden import Machine
from mark1_hdl.buses.axi.ports import result_size, sample_layout
from mark1_hdl.buses.layout import unpack_result
from mark1_sim.bench.script import Fault, Script, Stalls
from mark1_sim.links.axi_lite import LiteManager
from mark1_sim.links.pins import harness

__all__ = ["connect", "harness"]

MOST_SAMPLES = 16
"""In a packet. Results show only at its end, and the watchdog waits for them."""


class AxiLink(LiteManager):
    def __init__(self, top: Any, machine: Machine, seed: int) -> None:
        super().__init__(top, machine, seed)

        def stream(kind: Any, prefix: str) -> Any:
            bus = axi.AxiStreamBus.from_prefix(top, prefix)
            return kind(bus, top.clk, top.rst)

        self.source = stream(axi.AxiStreamSource, "s_axis")
        self.sink = stream(axi.AxiStreamSink, "m_axis")
        self._all_received = Event()
        self._outstanding: deque[int] = deque()
        """How many results each packet that is due should hold."""
        self._unanswered = 0
        """Time steps in the packet being made that complete no frame."""
        transfers = 8 * sample_layout(machine).size // len(top.s_axis_tdata)
        transfers += 8 * result_size(machine) // len(top.m_axis_tdata)
        slowest = 64 + 8 * self.source.byte_lanes  # With null bytes, a byte takes a clock.
        self._watchdog_clocks = MOST_SAMPLES * (self._watchdog_clocks + slowest * transfers)
        cocotb.start_soon(self._collect())
        cocotb.start_soon(self._check_stable("m_axis_t", "data", "last"))

    async def send(self, script: Script) -> None:
        self.offer(script)
        await self._with_watchdog(self.source.wait())

    async def drain(self) -> None:
        if self._outstanding:
            self._all_received.clear()
            await self._with_watchdog(self._all_received.wait())

    async def reset(self, last: Script) -> None:
        self.offer(last)
        beats = len(last.beats(self.machine)[0])
        transfers = beats * sample_layout(self.machine).beat_bits // len(self._top.s_axis_tdata)
        await ClockCycles(self._top.clk, transfers + 1)
        self.source.clear()
        await self._pulse_reset()
        self._outstanding.clear()

    def offer(self, script: Script) -> None:
        """Queue the samples, in packets of random lengths, and do not wait."""
        self.stall(script.stalls)
        pick = self._random
        packet: list[bytes] = []
        due = script.sent(self.machine).due.tolist()
        for sample, is_due in zip(script.packed(self.machine), due, strict=True):
            if script.corrupted:
                if pick.getrandbits(1):
                    self.offer_packet(packet, nulls=True)
                    packet = []
                self.offer_packet(packet, sample[: pick.randrange(1, len(sample))], nulls=True)
                packet = []
            packet.append(sample)
            self._unanswered += not is_due
            if len(packet) == MOST_SAMPLES or pick.random() < 0.3:
                self.offer_packet(packet, nulls=script.corrupted)
                packet = []
        self.offer_packet(packet, nulls=script.corrupted)

    def offer_packet(
        self, samples: list[bytes], cut_short: bytes = b"", nulls: bool = False
    ) -> None:
        """`cut_short` is the start of one more sample. With `nulls`, a few runs of null bytes go in
        at random places: some shorter than a transfer, and some longer."""
        data, pick = bytearray(b"".join(samples) + cut_short), self._random
        keep = [1] * len(data)
        for _ in range(pick.randrange(4) if nulls else 0):
            at = pick.choice([pick.randint(0, len(data)), len(data)])
            run = pick.randint(1, 2 * self.source.byte_lanes)
            data[at:at], keep[at:at] = pick.randbytes(run), [0] * run
        if data:
            self.source.send_nowait(axi.AxiStreamFrame(data, tkeep=keep))
        if results := len(samples) - self._unanswered:
            self._outstanding.append(results)
        self._unanswered = 0

    def _stalled_channels(self, stalls: Stalls) -> list[tuple[Any, int]]:
        streams = [(self.source, stalls.source), (self.sink, stalls.sink)]
        return streams + super()._stalled_channels(stalls)

    async def _collect(self) -> None:
        size = result_size(self.machine)
        while True:
            packet = bytes((await self.sink.recv()).tdata)
            if not self._outstanding:
                self._fault = Fault.EXTRA_RESULT
                continue
            if len(packet) != (due := self._outstanding.popleft() * size):
                self._fault = f"a packet of results has {len(packet)} bytes, and not {due}"
            for start in range(0, len(packet), size):
                self.take_result(unpack_result(self.machine, packet[start : start + size]))
            if not self._outstanding:
                self._all_received.set()


connect = AxiLink.connect
