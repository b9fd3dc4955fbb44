"""A board's top against cocotbext-uart, whose bits keep their own time."""

import zlib

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.uart import UartSink, UartSource

CLOCK_NS, BAUD = 84, 1e9 / 84 / 12


def frame(content):
    return content + zlib.crc32(content).to_bytes(4, "little") + b"\xc0"


@cocotb.test(timeout_time=3, timeout_unit="ms")
async def a_host_may_be_three_per_cent_fast_or_slow(top):
    top.button_n.value = top.rx.value = 1
    Clock(top.clk, CLOCK_NS, "ns", impl="gpi").start()
    await ClockCycles(top.clk, 300)
    assert (top.led_on.value, top.led_reply.value) == (0, 1)  # low is lit
    for number, error in enumerate([0.97, 1, 1.03]):
        source, sink = UartSource(top.rx, BAUD * error), UartSink(top.tx, BAUD * error)
        await source.write(frame(bytes([number, 1, 0])))
        expected, reply = frame(bytes([number, 0]) + b"\x011KM"), b""
        while len(reply) < len(expected):
            reply += await sink.read(1)
        assert reply == expected
        await ClockCycles(top.clk, 24)
    assert top.led_reply.value == 0
    top.button_n.value = 0
    await ClockCycles(top.clk, 8)
    assert top.led_on.value == 1
