"""Verilog in which any host that keeps the ports' rules drives a core, and perhaps its mutant."""

import re

from mark1_hdl import top_ports

# The outputs that mean something only with a flag, and the inputs that a host must hold until one.
MEANINGFUL = {
    r"result_(class|sums|updated)": "true_result_valid",
    "weight_rdata": "true_weight_ready",
    "trace_weights": "true_trace_valid",
    "m_axis_t(data|last)": "true_m_axis_tvalid",
    "s_axil_r(data|resp)": "true_s_axil_rvalid",
    "s_axil_bresp": "true_s_axil_bvalid",
}
HELD = ("weight_", "train_", "sample_", "s_axis_t", "s_axil_aw", "s_axil_w", "s_axil_ar")


def miter(machine):
    """Its output is high when `true_core` and `mutant_core` differ."""
    differences = (f"{flag} && true_{name} != mutant_{name}" for name, flag in _outputs(machine))
    return _module(
        machine,
        "output differ",
        _instance(machine, "mutant"),
        f"assign differ = started && !rst && ({' || '.join(differences)});",
    )


def alone(machine):
    """`true_core` has an input that switches its mutation on, and all that it means comes out."""
    outputs = [f"started && {flag} ? true_{name} : 1'b0" for name, flag in _outputs(machine)]
    bits = sum(port.bits or 1 for port in top_ports(machine) if port.direction == "out")
    ports = f"input mutated, output [{bits - 1}:0] seen"
    return _module(
        machine, ports, f"assign seen = {{{', '.join(outputs)}}};", pins=[".mutated(mutated)"]
    )


def _outputs(machine):
    """Each with the condition under which it means something."""
    names = [port.name for port in top_ports(machine) if port.direction == "out"]
    for name in names:
        flag = next((f for pattern, f in MEANINGFUL.items() if re.fullmatch(pattern, name)), "1")
        traced = name.startswith("result_") and "trace_result" in names
        yield name, f"({flag}{' || true_trace_result' * traced})"


def _module(machine, more_ports, *body, pins=()):
    inputs = [port for port in top_ports(machine)[1:] if port.direction == "in"]
    heading = ", ".join(f"input {_range(port)} any_{port.name}" for port in inputs)
    return "\n".join(
        [
            f"module miter (input clk, {heading}, {more_ports});",
            "reg started = 0; always @(posedge clk) started <= 1;",
            *map(_driver, inputs),
            _instance(machine, "true", pins),
            *body,
            "endmodule",
        ]
    )


def _driver(port):
    name, bits = port.name, _range(port)
    group = next((prefix for prefix in HELD if name.startswith(prefix)), None)
    if not group:
        return f"wire {bits} {name} = any_{name}{' || !started' * (name == 'rst')};"
    waiting = f"!rst && {group}valid && !true_{group}ready"
    return (
        f"reg {bits} last_{name} = 0; reg hold_{name} = 0;\n"
        f"wire {bits} {name} = hold_{name} ? last_{name} : any_{name};\n"
        f"always @(posedge clk) {{hold_{name}, last_{name}}} <= {{{waiting}, {name}}};"
    )


def _instance(machine, core, more_pins=()):
    ports = top_ports(machine)
    wires = (f"wire {_range(p)} {core}_{p.name};\n" for p in ports if p.direction == "out")
    pins = (f".{p.name}({f'{core}_' * (p.direction == 'out')}{p.name})" for p in ports)
    return f"{''.join(wires)}{core}_core {core}_ ({', '.join([*pins, *more_pins])});"


def _range(port):
    return f"[{(port.bits or 1) - 1}:0]"
