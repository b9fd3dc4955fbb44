"""A serial line that carries framed requests, and a reply to each."""

from importlib.resources import files

from mark1_golden import Machine
from mark1_hdl.buses.bus import Bus, BusProperty
from mark1_hdl.buses.layout import NO_FRAME, result_bytes, result_fact
from mark1_hdl.buses.registers import gap_registers, registers
from mark1_hdl.buses.uart.ports import UartPorts
from mark1_hdl.buses.uart.protocol import SAMPLE, request_bodies, sample_layout
from mark1_hdl.buses.uart.uart_bus import uart_bus


def facts(machine: Machine) -> dict[str, str]:
    no_frame = f". After a time step that completes no frame, the second byte is {NO_FRAME}"
    return {
        "throughput": "set by the line, which carries a request and then its reply for each sample",
        "bus": "a serial line (8N1) with SLIP frames and a CRC-32; one reply to each request",
        "request": f"a sample takes {request_bodies(machine)[SAMPLE]} bytes, input 0 lowest",
        "result": result_fact(machine) + no_frame * bool(machine.frames),
    }


BUS = Bus(
    title="serial",
    ports=UartPorts,
    circuit=uart_bus,
    registers=lambda machine: sorted(registers(machine) + gap_registers(machine)),
    sample_layout=sample_layout,
    result_size=result_bytes,
    longest_wait=lambda machine: 0,
    facts=facts,
    data_sheet=files(__name__).joinpath("data_sheet.md").read_text("utf-8"),
    link="terminal",
    plain_bench="uart",
    slowdown=8,  # each sample or load takes hundreds of clocks
    properties=(
        BusProperty(
            "uart",
            "bytes and frames pass unchanged, and each whole request is carried out once",
            ("uart_line", "uart_requests"),
            scope="the serial port and the sample queue alone",
        ),
    ),
)
