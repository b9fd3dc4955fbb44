"""An AXI core whose transfers are so wide that one with a null byte takes 64 clocks to enter."""

import cocotb
import numpy as np
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamFrame

from machines import machine
from mark1_hdl.buses.registers import Command
from mark1_sim.bench.script import Script
from mark1_sim.links.axi import connect

CORE = machine(bus="axi", stream_bits=512)


@cocotb.test(timeout_time=500, timeout_unit="us")
async def a_load_waits_for_the_sample_that_came_before_it(top):
    """The sample's sum is the weight. The load comes early, and then at each clock near its end."""
    link = await connect(top, CORE, seed=1)
    (data,) = Script(np.array([[0, 1]]), np.zeros(1, int), np.zeros(1, bool)).packed(CORE)
    keep = [1] + [0] * (len(data) - 1) + [0] + [1] * (len(data) - 1)
    spread = data[:1] + bytes(len(data)) + data[1:]
    for weight, clocks in enumerate([0, *range(52, 68)]):
        await link.write(weight_index=1, weight_in=weight + 1)
        link.source.send_nowait(AxiStreamFrame(spread, tkeep=keep))
        link._outstanding.append(1)
        await link.source.wait()
        await ClockCycles(top.clk, clocks)
        await link.command(Command.LOAD_WEIGHT)
        assert (await link.play(Script.empty(CORE))).results[:, 3].tolist() == [weight]
