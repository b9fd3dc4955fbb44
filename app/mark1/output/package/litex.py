"""Where each of a core's ports goes in its LiteX wrapper."""

from dataclasses import dataclass, field

from mark1_hdl import Port
from mark1_hdl.buses.registers import ADDRESS_BITS

STREAMS = {"s_axis_t": "sink", "m_axis_t": "source", "sample_": "sink", "result_": "source"}
"""LiteX's name for a stream, by the prefix of its ports."""
HANDSHAKE = ("valid", "ready", "last")
"""Every stream in LiteX has these."""
INTERFACES = {"wb_": "wishbone", "s_axil_": "axi"}
WRITE_READIES = ("aw.ready", "w.ready")
"""The template passes these on itself."""


@dataclass
class Wrapper:
    connections: dict[str, str] = field(default_factory=dict)
    """The keywords of Migen's `Instance`, each with a Python expression."""
    interface: str | None = None
    """The LiteX module that has the registers' bus, if there is one."""
    streams: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    """The names and widths of each stream's fields."""
    signals: list[Port] = field(default_factory=list)
    """The other ports, each of which becomes an attribute."""
    region_bytes: int = 1 << ADDRESS_BITS


def wrapper(ports: list[Port]) -> Wrapper:
    made = Wrapper()
    for port in ports:
        made.connections[f"{port.direction[0]}_{port.name}"] = _place(made, port)
    return made


def _place(made: Wrapper, port: Port) -> str:
    name, bits = port.name, port.width
    prefix = next((start for start in (*STREAMS, *INTERFACES) if name.startswith(start)), "")
    rest = name.removeprefix(prefix)
    if name in ("clk", "rst"):
        return "ClockSignal()" if name == "clk" else "ResetSignal()"
    if name == "s_axis_tkeep":
        return f"Constant({(1 << bits) - 1:#x}, {bits})"
    if prefix in STREAMS and name != "m_axis_tkeep":
        fields = made.streams.setdefault(STREAMS[prefix], [])
        rest = "answer" if rest == "class" else rest  # which is a keyword in Python
        if rest not in HANDSHAKE:
            fields.append((rest, bits))
        return f"self.{STREAMS[prefix]}.{rest}"
    if prefix in INTERFACES:
        made.interface = INTERFACES[prefix]
        if made.interface == "axi":
            channel = rest[:2] if rest.startswith("a") else rest[0]
            rest = f"{channel}.{rest.removeprefix(channel)}"
        if rest in WRITE_READIES:
            return name
        return f"self.bus.{rest}[:{bits}]" if rest.endswith(("adr", "addr")) else f"self.bus.{rest}"
    made.signals.append(port)
    return f"self.{name}"
