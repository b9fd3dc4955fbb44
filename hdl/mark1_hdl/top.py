"""A machine's whole circuit, as a MyHDL instance or as Verilog."""

from mark1_golden import Machine
from mark1_hdl.core import learning_core
from mark1_hdl.frozen_core import frozen_core
from mark1_hdl.parts.signals import Bundle, Logic
from mark1_hdl.ports import core_ports, port_signals
from mark1_hdl.verilog.convert import convert
from mark1_hdl.verilog.header import header
from mark1_hdl.verilog.identifiers import check_module_name


def elaborate(machine: Machine) -> tuple[Logic, Bundle]:
    """The circuit and its ports."""
    io = port_signals(core_ports(machine))
    return (frozen_core if machine.frozen else learning_core)(machine, io), io


def to_verilog(machine: Machine, name: str = "mark1") -> str:
    """One Verilog-2005 module. The same machine always gives the same text."""
    check_module_name(name)
    return header(machine, name, core_ports(machine)) + convert(*elaborate(machine), name)
