"""The perceptron as MyHDL blocks, and their conversion to Verilog."""

from mark1_hdl.ports import Port, core_ports, readback_format
from mark1_hdl.schedule import Schedule
from mark1_hdl.top import elaborate, to_verilog, top_ports

__all__ = [
    "Port",
    "Schedule",
    "core_ports",
    "elaborate",
    "readback_format",
    "to_verilog",
    "top_ports",
]
