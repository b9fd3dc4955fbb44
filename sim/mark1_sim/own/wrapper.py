"""Writes a module that gives a user's own the ports of a core, as far as that is plain."""

import re

from mark1_golden import Machine, model_of
from mark1_hdl import top_ports
from mark1_hdl.emit.identifiers import RESERVED
from mark1_hdl.ports import MINIMAL_PORTS
from mark1_sim.own.explanation import weights_in_words
from mark1_sim.own.module import DeclaredPort, Module
from mark1_sim.own.ports import declaration
from mark1_sim.own.roles import ACTIVE_LOW, ENABLE, SETTING, Roles, has_word
from mark1_tools.templates import environment
from mark1_tools.wording import counted

BLANK = "???"
"""Where the user must write something. It does not compile, so none can be overlooked."""
STREAM_PORTS = (*MINIMAL_PORTS, "sample_ready", "sample_learn")


class Wrapper:
    def __init__(self, machine: Machine, module: Module) -> None:
        self._machine, self._module = machine, module
        self._core_ports = {port.name: port for port in top_ports(machine)}
        self._passed_on = [
            name for name in module.ports if name in self._core_ports and name not in STREAM_PORTS
        ]
        self.roles = roles = Roles(machine, module, set(self._passed_on))
        self.name = re.sub(r"\W", "_", module.name).lstrip("0123456789") + "_wrapper"
        self._learns = machine.learns and roles.may_learn
        is_stream = bool(roles.done and has_word(roles.done, "valid|vld")) and not (
            roles.start and has_word(roles.start, "start|go")
        )
        signals_end = roles.done or roles.ready or roles.busy
        self._waits = bool(roles.start and signals_end and not is_stream)
        """The module is started, and gets its next sample only when it is done."""
        self._stops_clock = bool(
            self._learns and roles.label and roles.clock and not (roles.start or roles.learn)
        )
        self._sample = "held" if self._waits else "sample"

    def verilog(self) -> str:
        roles, ports = self.roles, self._module.ports
        names = {*MINIMAL_PORTS, *self._passed_on}
        if self._waits or roles.ready or roles.busy:
            names.add("sample_ready")
        if roles.learn:
            names.add("sample_learn")
        if not self._learns:
            names -= {"sample_label", "sample_learn"}
        outputs = [n for n in ports if ports[n].direction != "in" and n not in self._passed_on]
        array = next((name for name in roles.inputs if ports[name].bounds), None)
        template = environment(__package__, identifier=_identifier).get_template("wrapper.v.j2")
        return template.render(
            name=self.name,
            module=self._module,
            roles=roles,
            ports=[port for name, port in self._core_ports.items() if name in names],
            declaration=declaration,
            wires=[_wire(name, ports[name]) for name in ([array] if array else []) + outputs],
            elements=self._elements(array) if array else {},
            connections={name: self._connection(name) for name in ports},
            weights=[] if self._machine.learns else self._weights(),
            may_be_started=any(ports[name].bits == 1 for name in self._blank_inputs()),
            waits=self._waits,
            stops_clock=self._stops_clock,
            blank=BLANK,
        )

    def _connection(self, name: str) -> tuple[str, str]:
        """What the port is connected to, and a comment."""
        roles, port, learns = self.roles, self._module.ports[name], self._learns
        if name in self._passed_on:
            return name, ""
        if port.direction != "in" or (port.bounds and name in roles.inputs):
            return _identifier(f"own_{name}"), ""
        if name == roles.clock:
            return "gated_clk" if self._stops_clock else "clk", ""
        if name == roles.reset:
            if has_word(name, ACTIVE_LOW) or self._module.edges.get(name) == "negedge":
                return "!rst", "active low"
            return "rst", "if it is active low, write !rst"
        if name == roles.start:
            always = not learns and not roles.done and has_word(name, ENABLE)
            return "start" if self._waits else "1'b1" if always else "sample_valid", ""
        if name == roles.learn and learns:
            return f"{self._sample}_learn" if roles.start else "sample_valid && sample_learn", ""
        if name == roles.label and learns:
            if port.bits == self._core_ports["sample_label"].width:
                return f"{self._sample}_label", ""
            return BLANK, f"TODO: {self._sample}_label, in the form that this port takes"
        if name in (roles.learn, roles.label):
            return f"{port.bits}'d0", "nothing is learned"
        if name in roles.inputs:
            return self._sample_for(name)
        return BLANK, f"TODO: an input of {counted(port.bits, 'bit')}"

    def _sample_for(self, name: str) -> tuple[str, str]:
        count, bits = self._machine.sensors, self._module.ports[name].bits
        if len(self.roles.inputs) == count:
            return self._input(self.roles.inputs.index(name), self._module.ports[name])
        if bits == self._core_ports["sample_data"].width:
            return f"{self._sample}_data", ""
        inputs = [self._input(i, DeclaredPort("in", bits // count)) for i in range(count)]
        if inputs[0][0] == BLANK:
            return inputs[0]
        return f"{{{', '.join(text for text, _ in reversed(inputs))}}}", "input 0 in the low bits"

    def _elements(self, array: str) -> dict[int, tuple[str, str]]:
        port = self._module.ports[array]
        first = min(port.bounds or (0,))
        return {first + i: self._input(i, port) for i in range(self._machine.sensors)}

    def _input(self, index: int, port: DeclaredPort) -> tuple[str, str]:
        """One input of the sample, extended to the width of the port."""
        machine, data = self._machine, f"{self._sample}_data"
        form = machine.sensor_format
        low, high, spare = index * form.bits, (index + 1) * form.bits - 1, port.bits - form.bits
        if machine.port_beats > 1:
            return BLANK, f"TODO: give --lanes {machine.sensors}, so that a sample comes at once"
        selected = f"[{high}:{low}]" if high > low else f"[{low}]"
        value = data + selected * (machine.sensors > 1)
        if spare < (port.signed and not form.signed):
            limits = f"from {form.lowest} to {form.highest}"
            return BLANK, f"TODO: {value} is {limits}, and does not fit. See --input-bits"
        extension = f"{{{spare}{{{data}[{high}]}}}}" if form.signed else f"{spare}'b0"
        return f"{{{extension}, {value}}}" if spare else value, ""

    def _weights(self) -> list[str]:
        """They are needed if the module takes its weights through ports."""
        takes_weights = any(has_word(name, SETTING) for name in self._blank_inputs())
        return weights_in_words(model_of(self._machine).weights) if takes_weights else []

    def _blank_inputs(self) -> list[str]:
        return [name for name, port in self.roles.left.items() if port.direction == "in"]


def _identifier(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_][\w$]*", name) and name not in RESERVED
    return name if is_plain else f"\\{name} "


def _wire(name: str, port: DeclaredPort) -> str:
    width = f"[{port.bits - 1}:0] " if port.bits > 1 else ""
    bounds = f" [{port.bounds[0]}:{port.bounds[1]}]" if port.bounds else ""
    return f"wire {'signed ' * port.signed}{width}{_identifier(f'own_{name}')}{bounds};"
