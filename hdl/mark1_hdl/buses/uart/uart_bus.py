"""Connects the serial line to the core."""

from mark1_golden import Machine
from mark1_hdl.buses.peripheral import peripheral
from mark1_hdl.buses.register_file import RegisterAccess
from mark1_hdl.buses.sample_queue import Intake
from mark1_hdl.buses.uart.framer import deframer, framer
from mark1_hdl.buses.uart.line import line_receiver, line_transmitter
from mark1_hdl.buses.uart.parser import request_parser
from mark1_hdl.buses.uart.ports import Bytes, Frame, Reply, Request, UartPorts
from mark1_hdl.buses.uart.server import server
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import CorePorts


@module
def uart_bus(machine: Machine, io: UartPorts, core: CorePorts) -> Logic:
    """The bus: a serial line that carries framed requests, and a reply to each."""
    intake, access = Intake(machine), RegisterAccess()
    received, frame, request, reply, sent = Bytes(), Frame(), Request(), Reply(), Bytes()
    return (
        line_receiver(io, received),
        deframer(io, received, frame),
        request_parser(machine, io, frame, request, access.wdata, intake),
        server(machine, io, core, request, reply, intake, access),
        framer(io, reply, sent),
        line_transmitter(io, sent),
        peripheral(machine, io, core, intake, access),
        probes(received=received, frame=frame, request=request, reply=reply, sent=sent),
        probes(core=core, intake=intake, access=access),
    )
