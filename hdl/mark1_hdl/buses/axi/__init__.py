"""AXI4-Stream for samples and results, and AXI4-Lite for the registers."""

from mark1_golden import Machine
from mark1_hdl.buses.axi.axi_bus import axi_bus
from mark1_hdl.buses.axi.ports import (
    AxiPorts,
    result_size,
    result_stream_bits,
    sample_layout,
    sample_stream_bits,
)
from mark1_hdl.buses.bus import Bus, BusProperty
from mark1_hdl.buses.layout import result_fact
from mark1_hdl.buses.registers import memory_map
from mark1_hdl.buses.timing import sample_period


def _throughput(machine: Machine) -> dict[str, str]:
    """Narrow streams may take more transfers than the core takes clocks."""
    inward = 8 * sample_layout(machine).size // sample_stream_bits(machine)
    transfers = max(inward, 8 * result_size(machine) // result_stream_bits(machine))
    if transfers <= sample_period(machine):
        return {}
    return {"throughput": f"at most a sample every {transfers} clocks, one for each transfer"}


def facts(machine: Machine) -> dict[str, str]:
    layout = sample_layout(machine)
    beat = f"{layout.lanes} x {layout.input_bits // 8} bytes of inputs"
    if layout.label_at is not None:
        flags = (
            "1: learn" + ", 2: keep" * bool(machine.memory) + ", 2: first" * bool(machine.frames)
        )
        beat += f", a byte of label and a byte of flags ({flags}). "
        beat += "The label and flags of a sample's later beats are ignored"
    return _throughput(machine) | {
        "bus": "AXI4-Stream and AXI4-Lite; a sample enters the core once all of it has come",
        "packet": f"any number of samples, of {layout.size} bytes each; their results are a packet",
        "beat": f"{layout.beat_bits // 8} bytes, padded; from the lowest: {beat}",
        "result": f"{result_size(machine)} bytes, padded; from the lowest: {result_fact(machine)}. "
        "The gap between the best two sums follows, unsigned, in as many bytes as a sum",
    }


BUS = Bus(
    title="AXI",
    ports=AxiPorts,
    circuit=axi_bus,
    registers=memory_map,
    sample_layout=sample_layout,
    result_size=result_size,
    longest_wait=lambda machine: 0,
    facts=facts,
    data_sheet="",
    link="axi",
    plain_bench="axi",
    slowdown=1,
    properties=(
        BusProperty("axi", "the AXI4-Lite and AXI4-Stream rules hold", ("axi",)),
        BusProperty("layers", "the AXI queues", ("axi_null_bytes", "axi_queues")),
    ),
)
