"""AXI4-Stream packets, and AXI4-Lite writes."""

from collections.abc import Iterator

from mark1_golden import Machine
from mark1_golden.trace import Trace
from mark1_hdl.buses.axi.ports import result_size, result_stream_bits, sample_stream_bits
from mark1_hdl.buses.layout import pack_result
from mark1_sim.bench.script import Script
from mark1_sim.plain.plan import Plan, literal, results, training

__all__ = ["samples", "training"]


def samples(plan: Plan, machine: Machine, script: Script, trace: Trace) -> None:
    """All of them are one packet. An output is a transfer's TDATA, with TLAST above it."""
    bits = sample_stream_bits(machine)
    for data, last in _transfers(b"".join(script.packed(machine)), bits):
        plan.call("send", literal(data, bits), int(last))
    bits, size = result_stream_bits(machine), result_size(machine)
    packet = b"".join(pack_result(machine, result, size) for result in results(trace))
    plan.expected += [last << bits | data for data, last in _transfers(packet, bits)]
    plan.await_expected()


def _transfers(packet: bytes, bits: int) -> Iterator[tuple[int, bool]]:
    for end in range(bits // 8, len(packet) + 1, bits // 8):
        yield int.from_bytes(packet[end - bits // 8 : end], "little"), end == len(packet)
