"""Wraps a generated module, as it is, in the assumptions and assertions of one template."""

from dataclasses import dataclass

from mark1_fpga.formal.plain import PlainBlocks
from mark1_fpga.formal.stages import Stages
from mark1_fpga.formal.sums import Value, sums_of, total_of
from mark1_fpga.formal.taps import Block, Taps, free, taps_in
from mark1_golden import Machine
from mark1_golden.rules import rate_control
from mark1_hdl import converted, pipeline_of
from mark1_hdl.emit.convert import Converted
from mark1_hdl.layers import layer_circuits
from mark1_hdl.rules import circuit_of
from mark1_tools.templates import environment

_TEMPLATES = environment("mark1_fpga.formal.templates")


def literal(value: int) -> str:
    """A signed constant of any size. Verilog would cut a bare one to 32 bits."""
    sign = "-" if value < 0 else ""
    return f"({sign}{abs(value).bit_length() + 1}'sd{abs(value)})"


@dataclass(frozen=True)
class Harness:
    designs: dict[str, str]
    """The Verilog of each top module that it instantiates."""
    verilog: str
    watched: list[str]
    severed: list[str]
    arrays: list[str]
    """These three are names in the flattened modules, as yosys selects them."""
    induction: int
    """The template says that its assertions in so many clocks imply them in the next, or else 0."""


def harness(
    machine: Machine, design: Converted, template: str, reference: Machine | None = None
) -> Harness:
    """A `reference` is a second core, to compare the first with.

    A template named as `path:NAME` is about the layer of that name.
    """
    template, _, layer_name = template.partition(":")
    circuit, pipeline = circuit_of(machine), pipeline_of(machine)
    modules, designs = [Taps(machine, "mark1")], {"mark1": design.verilog}
    top, reference_core = Block(design.scope, modules[0]), None
    datapath = circuit.datapath_name
    if reference:
        second = converted(reference, "reference")
        designs["reference"] = second.verilog
        modules.append(Taps(reference, "reference", "reference_"))
        reference_core = Block(second.scope, modules[1])[datapath]
    core, plain = top[datapath], PlainBlocks(machine)
    context = {
        "machine": machine,
        "pipeline": pipeline,
        "at": Stages.of(machine),
        "top": top,
        "core": core,
        "io": core["io"],
        "result": core["result_stage"]["newest"] if pipeline.has_skid_buffer else core["io"].result,
        "reference": reference_core,
        "pipeline_file": lambda name: f"pipelines/{pipeline.invariants}/{name}.v.j2",
        "store_file": f"stores/{circuit.store.invariants}.v.j2",
        "decision_file": f"decisions/{circuit.decide.__name__}.v.j2",
        "program": circuit.program.__name__,
        "plain": plain,
        "hinge": rate_control,
        "sums": lambda: sums_of(machine, core),
        "Value": Value,
        "total_of": total_of,
        "literal": literal,
        "free": free,
        "taps_in": lambda *values: list(taps_in(values)),
    }
    for each in layer_circuits(machine):
        if layer_name == each.layer.NAME:
            context |= {"circuit": each, "layer": top[type(each).MODULE.__name__]}
    body = _TEMPLATES.get_template(f"{template}.v.j2").make_module(context)
    return Harness(
        designs,
        _TEMPLATES.get_template("harness.v.j2").render(modules=modules, body=body, plain=plain),
        [f"{taps.module}/{name}" for taps in modules for name in taps.watched],
        [f"{taps.module}/{name}" for taps in modules for name in taps.severed],
        [f"{taps.module}/{name}" for taps in modules for name in sorted(taps.arrays)],
        getattr(body, "induction", int(getattr(body, "inductive", False))),
    )
