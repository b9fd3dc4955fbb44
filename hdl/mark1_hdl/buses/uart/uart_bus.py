"""The serial ports, and the way from a byte on the line to the core and back."""

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.buses.layout import result_fact
from mark1_hdl.buses.peripheral import IRQ, peripheral
from mark1_hdl.buses.register_file import access_signals, field_signals
from mark1_hdl.buses.sample_queue import intake_signals
from mark1_hdl.buses.uart.framer import deframer, framer
from mark1_hdl.buses.uart.line import line_receiver, line_transmitter
from mark1_hdl.buses.uart.parser import request_parser, request_signals
from mark1_hdl.buses.uart.protocol import SAMPLE, request_bodies
from mark1_hdl.buses.uart.server import server
from mark1_hdl.parts.signals import Bundle, Logic, bit, word
from mark1_hdl.ports import CLOCK_PORTS, Port


def uart_ports(machine: Machine) -> list[Port]:
    return [
        *CLOCK_PORTS,
        Port("rx", "in", None, "from the host; it may change at any time"),
        Port("tx", "out", None, "to the host"),
        Port("bit_clocks", "in", 16, "the clock over the baud rate; 8 or more for a real line"),
        IRQ,
    ]


def uart_facts(machine: Machine) -> dict[str, str]:
    return {
        "bus": "a serial line (8N1) with SLIP frames and a CRC-32; one reply to each request",
        "request": f"a sample takes {request_bodies(machine)[SAMPLE]} bytes, input 0 lowest",
        "result": result_fact(machine),
    }


@block
def uart_bus(machine: Machine, io: Bundle, core: Bundle) -> Logic:
    intake, access, fields = intake_signals(machine), access_signals(), field_signals(machine, core)
    received = Bundle(valid=bit(), data=word(8))
    frame = Bundle(valid=bit(), data=word(8), ended=bit(), intact=bit())
    request = request_signals()
    reply = Bundle(valid=bit(), data=word(8), last=bit(), taken=bit())
    sent = Bundle(valid=bit(), data=word(8), ready=bit())
    return (
        line_receiver(io, received),
        deframer(io, received, frame),
        request_parser(machine, io, frame, request, access.wdata, intake),
        server(machine, io, core, request, reply, intake, access, getattr(fields, "busy", False)),
        framer(io, reply, sent),
        line_transmitter(io, sent),
        peripheral(machine, io, core, intake, access, fields),
    )
