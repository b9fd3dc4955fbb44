"""The AXI ports, and what stands behind each. Every output comes from a register."""

from typing import Literal

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.buses.axi.lite import axi_lite
from mark1_hdl.buses.axi.stream_in import beat_bytes, stream_in
from mark1_hdl.buses.axi.stream_out import stream_out
from mark1_hdl.buses.layout import result_bytes, result_fact, room
from mark1_hdl.buses.peripheral import IRQ, peripheral
from mark1_hdl.buses.register_file import access_signals, field_signals
from mark1_hdl.buses.registers import ADDRESS_BITS, WORD_BITS
from mark1_hdl.buses.sample_queue import intake_signals
from mark1_hdl.parts.signals import Bundle, Logic
from mark1_hdl.ports import CLOCK_PORTS, Port


def axi_ports(machine: Machine) -> list[Port]:
    def channel(
        prefix: str, way: Literal["in", "out"], what: str, **payload: tuple[int | None, str]
    ) -> list[Port]:
        return [
            Port(f"{prefix}valid", way, None, what),
            Port(f"{prefix}ready", "out" if way == "in" else "in", None, ""),
            *(Port(prefix + name, way, *details) for name, details in payload.items()),
        ]

    address, protection = (ADDRESS_BITS, "in bytes"), (3, "ignored")
    response = (2, "SLVERR if refused, else OKAY")
    beat = (8 * beat_bytes(machine), "see `beat` above")
    result = (8 * result_bytes(machine), "see `result` above")
    return [
        *CLOCK_PORTS,
        *channel("s_axis_t", "in", "samples", data=beat, last=(None, "a sample's last beat")),
        *channel("m_axis_t", "out", "results, in order", data=result, last=(None, "every beat")),
        *channel("s_axil_aw", "in", "registers: write address", addr=address, prot=protection),
        *channel("s_axil_w", "in", "write data", data=(WORD_BITS, ""), strb=(WORD_BITS // 8, "")),
        *channel("s_axil_b", "out", "write response", resp=response),
        *channel("s_axil_ar", "in", "read address", addr=address, prot=protection),
        *channel("s_axil_r", "out", "read data", data=(WORD_BITS, ""), resp=response),
        IRQ,
    ]


def axi_facts(machine: Machine) -> dict[str, str]:
    values = f"{machine.port_lanes} x {room(machine.sensor_format) // 8} bytes of inputs"
    flags = "1 learn" + ", 2 keep" * bool(machine.memory)
    tags = f", a byte of label and a byte of flags ({flags}); the first beat's count"
    return {
        "bus": "AXI4-Stream and AXI4-Lite; a sample enters the core once all of it has come",
        "beat": f"from the lowest: {values}" + tags * (not machine.frozen),
        "result": f"from the lowest: {result_fact(machine)}",
    }


@block
def axi_bus(machine: Machine, io: Bundle, core: Bundle) -> Logic:
    intake, access, fields = intake_signals(machine), access_signals(), field_signals(machine, core)
    return (
        stream_in(machine, io, intake),
        stream_out(machine, io, core),
        axi_lite(io, access),
        peripheral(machine, io, core, intake, access, fields),
    )
