"""The Verilog around a core, from the templates in this folder."""

import jinja2

from mark1_sim.timing import CLOCK_NS


def render(name: str, **values: object) -> str:
    """In a template, `public` marks a signal that cocotb may reach under Verilator."""
    jinja = jinja2.Environment(
        loader=jinja2.PackageLoader("mark1_sim", "links"),
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    public = " /*verilator public_flat_rw*/"
    return jinja.get_template(name).render(public=public, clock_ns=CLOCK_NS, **values)
