"""The base of the links on which cocotb drives a core's own pins."""

import logging
import random
from collections.abc import Awaitable
from typing import Any, Self, TypeVar

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import First, RisingEdge, SimTimeoutError, Timer, with_timeout

from mark1_driver.errors import BusError
from mark1_golden import Machine
from mark1_hdl import top_ports
from mark1_sim.bench.script import Fault
from mark1_sim.bench.timing import CLOCK_NS
from mark1_sim.links import render
from mark1_sim.links.bus import BusLink

T = TypeVar("T")


def harness(machine: Machine, module: str) -> str:
    return render("pins.v.j2", module=module, ports=top_ports(machine))


class PinLink(BusLink):
    has_strobes = True

    def __init__(self, top: Any, machine: Machine, seed: int) -> None:
        super().__init__(machine)
        self._top, self._random = top, random.Random(seed)
        self._watchdog_clocks = self._timeout + 64 * machine.port_beats
        self._fault: str | None = None
        logging.getLogger(f"cocotb.{top._name}").setLevel(logging.ERROR)

    @classmethod
    async def connect(cls, top: Any, machine: Machine, seed: int) -> Self:
        """Starts the clock, and takes the core out of reset."""
        Clock(top.clk, CLOCK_NS, "ns", impl="gpi").start(start_high=False)
        await RisingEdge(top.clk)
        top.rst.value = 0
        await RisingEdge(top.clk)
        return cls(top, machine, seed)

    def now(self) -> int:
        return int(get_sim_time("ns")) // CLOCK_NS

    def interrupted(self) -> bool:
        return bool(self._top.irq.value)

    async def pause(self, clocks: int) -> None:
        await First(Timer(clocks * CLOCK_NS, "ns"), RisingEdge(self._top.irq))
        if self._fault:
            raise BusError(self._fault)

    async def _pulse_reset(self) -> None:
        for level in 1, 0:
            self._top.rst.value = level
            await RisingEdge(self._top.clk)

    async def _with_watchdog(self, work: Awaitable[T]) -> T:
        """Awaits `work`, and times out only if no result arrives meanwhile."""

        async def waiting() -> T:
            return await work

        task, limit = cocotb.start_soon(waiting()), self._watchdog_clocks
        while not task.done():
            latest = self._end_clock
            try:
                await with_timeout(task.complete, limit * CLOCK_NS, "ns")
            except SimTimeoutError:
                if latest == self._end_clock:
                    raise BusError(self._fault or Fault.HUNG) from None
        return task.result()
