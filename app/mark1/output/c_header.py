"""A C header for one core: its registers, its input scaling, its data in bytes, and a driver."""

from mark1.common.wording import printable
from mark1.design.design import Design
from mark1_golden.fingerprint import earlier_fingerprint
from mark1_golden.state import blocks_of
from mark1_hdl.buses import bus_of, layout
from mark1_hdl.buses.registers import MEMORY_MAP_MAGIC, Register, commands_of
from mark1_hdl.emit.identifiers import check_module_name
from mark1_tools.templates import environment

UNROLLED_WORDS = 16
"""A sample of up to this many words is written with no loop, which would double its time."""


def c_header(design: Design, name: str) -> str:
    """C99, and C++ too. Its names begin with `name`. A core with no bus has only the scaling."""
    check_module_name(name)
    machine, scaling = design.machine, design.basis.scaling
    columns, bus = design.basis.layout, bus_of(machine)
    names = columns.input_names if columns and columns.named else ()
    classes = columns.classes if columns else range(machine.classes)
    jinja = environment("mark1.output")
    return jinja.get_template("c_header.h.j2").render(
        name=name,
        NAME=name.upper(),
        machine=machine,
        form=machine.sensor_format,
        scaled=scaling.kind != "none" and not machine.conditioning,
        offsets=scaling.offset.tolist(),
        scales=scaling.scale.tolist(),
        inputs=[_in_comment(name) for name in names],
        has_categories=bool(columns and columns.categories),
        registers=bus.registers(machine),
        commands=commands_of(machine),
        sample=bus.sample_layout(machine),
        result_size=bus.result_size(machine),
        carries_gap="gap" not in bus.fields(machine),
        layout=layout,
        class_names=[_string_literal(str(label)) for label in classes],
        mapped=_in_address_space(bus.registers(machine)),
        blocks=blocks_of(machine),
        earlier_fingerprint=earlier_fingerprint(machine),
        unrolled_words=UNROLLED_WORDS,
    )


def _in_address_space(registers: list[Register]) -> set[str]:
    """The names of the registers, if a processor reaches them by loads and stores."""
    values = {register.name: register.value for register in registers}
    return set(values) if values.get("id") == MEMORY_MAP_MAGIC else set()


def _string_literal(text: str) -> str:
    """Users' text, in octal wherever a byte could end the string, or form an escape or trigraph."""
    encoded = text.encode(errors="backslashreplace")
    plain = set(range(ord(" "), ord("~") + 1)) - set(b'"\\?')
    return '"' + "".join(chr(c) if c in plain else f"\\{c:03o}" for c in encoded) + '"'


def _in_comment(text: str) -> str:
    """Users' text, unable to end a comment, open one, or join lines by a backslash or trigraph."""
    return "".join(f"<{ord(c):02X}>" if c in "*\\?" else c for c in printable(text))
