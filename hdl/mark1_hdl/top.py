"""A machine's whole circuit, as a MyHDL instance or as Verilog.

From the ports inward there are a bus, the layers, the trainer and the datapath. Only the last is
in every core.
"""

from dataclasses import replace
from typing import cast

from myhdl import block

from mark1_golden import InputError, Machine
from mark1_hdl.buses import bus_of
from mark1_hdl.emit.compact import compact
from mark1_hdl.emit.convert import Converted, convert
from mark1_hdl.emit.identifiers import check_module_name
from mark1_hdl.emit.patches import quick_elaboration
from mark1_hdl.header import header
from mark1_hdl.layers import layer_circuits, stages_of
from mark1_hdl.layers.front import inner_ports
from mark1_hdl.parts.module import converting
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import Clocked, CorePorts, Port, named_ports, port_table
from mark1_hdl.rules import circuit_of, pipeline_of
from mark1_hdl.trainer import trainer
from mark1_hdl.vivado import vivado_attributes

MOST_WEIGHTS, MOST_PRODUCTS = 1 << 20, 1 << 14
"""Past what an FPGA holds, and what converts in minutes. The model has neither limit."""


@block
def whole_core(machine: Machine, io: Clocked) -> Logic:
    """The top: it connects the stages that a sample passes, from the ports inward."""
    rule, logic = circuit_of(machine), []
    inner: dict[str, CorePorts] = {}  # The Verilog names the signals behind each stage by its key.
    if bus := bus_of(machine).circuit:
        ports = inner["core"] = CorePorts(machine)
        ports.clk = io.clk
        logic.append(bus(machine, io, ports))
    else:
        ports = cast(CorePorts, io)
    for stage in stages_of(machine):
        outer, ports = ports, stage.inner_ports(machine, ports)
        inner[stage.output] = ports
        logic.append(stage.circuit(machine, outer, ports))
    for circuit in layer_circuits(machine):
        outer, ports = ports, inner_ports(ports, circuit.lanes_out, circuit.layer.output_format)
        inner[circuit.OUTPUT] = ports
        logic.append(type(circuit).MODULE(circuit, outer, ports))
    if machine.memory:
        inner["trainer"] = trainer.inner_ports(machine, ports)
        logic.append(trainer.trainer(machine, rule.program, ports, inner["trainer"]))
        ports = inner["trainer"]
    plan = (pipeline_of(machine), rule) if rule.is_tuned else (machine,)
    return logic, rule.datapath(*plan, ports)


def top_signals(machine: Machine) -> Clocked:
    """The ports of the top module: the bus's if there is one, and else the core's."""
    return bus_of(machine).ports(machine)


def top_ports(machine: Machine) -> list[Port]:
    return port_table(top_signals(machine))


def elaborate(machine: Machine) -> tuple[Logic, Clocked]:
    """The circuit and its ports."""
    _check_size(machine)
    io = top_signals(machine)
    with quick_elaboration():
        top = whole_core(machine, io)
    return top if top.subs[1:] else top.subs[0], io


def converted(machine: Machine, name: str = "mark1", command: str = "") -> Converted:
    """The Verilog, with a way to the signals that the circuit publishes.

    `command` is what generates this core again, for the header.
    """
    check_module_name(name)
    if name in (port.name for port in top_ports(machine)):
        raise InputError(f"{name!r} is one of the module's ports, so it cannot be its name too")
    with converting():
        top, io = elaborate(machine)
    ports = named_ports(io)
    # A minimal core is for reading.
    attributes = {} if machine.minimal else vivado_attributes([port for port, _ in ports])
    design = convert(top, ports, name, attributes)
    modules = compact(design.verilog) if machine.minimal else design.verilog
    return replace(design, verilog=header(machine, name, command) + modules)


def to_verilog(machine: Machine, name: str = "mark1", command: str = "") -> str:
    """One Verilog-2005 file. The same machine always gives the same text."""
    return converted(machine, name, command).verilog


def _check_size(machine: Machine) -> None:
    weights = machine.units * machine.inputs * (1 + machine.storage.vectors)
    sizes = {
        "weights": (weights, MOST_WEIGHTS),
        "lanes over all its output units": (machine.units * machine.lane_count, MOST_PRODUCTS),
    }
    for what, (count, most) in sizes.items():
        if count > most:
            raise InputError(f"a core can have {most:,} {what}, and this one has {count:,}")
