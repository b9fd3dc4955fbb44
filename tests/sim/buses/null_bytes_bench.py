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


async def send_with_null_bytes(link, label, learn):
    """Returns when the core has taken the sample's last transfer."""
    (data,) = Script(np.array([[0, 1]]), np.array([label]), np.array([learn])).packed(CORE)
    keep = [1] + [0] * (len(data) - 1) + [0] + [1] * (len(data) - 1)
    link.source.send_nowait(AxiStreamFrame(data[:1] + bytes(len(data)) + data[1:], tkeep=keep))
    link._outstanding.append(1)
    await link.source.wait()


@cocotb.test(timeout_time=500, timeout_unit="us")
async def a_load_waits_for_the_sample_that_came_before_it(top):
    """The sample's sum is the weight. The load comes early, and then at each clock near its end."""
    link = await connect(top, CORE, seed=1)
    for weight, clocks in enumerate([0, *range(52, 68)]):
        await link.write(weight_index=1, weight_in=weight + 1)
        await send_with_null_bytes(link, label=0, learn=False)
        await ClockCycles(top.clk, clocks)
        await link.command(Command.LOAD_WEIGHT)
        assert (await link.play(Script.empty(CORE))).results[:, 3].tolist() == [weight]


@cocotb.test(timeout_time=500, timeout_unit="us")
async def a_sample_is_learned_if_learning_was_on_when_it_came(top):
    link = await connect(top, CORE, seed=1)
    await link.write(reset=1)
    for learning in 0, 1:
        await link.write(learning=learning)
        await send_with_null_bytes(link, label=1, learn=True)
        await link.write(learning=1 - learning)
        assert (await link.play(Script.empty(CORE))).results[:, 2].tolist() == [learning]
