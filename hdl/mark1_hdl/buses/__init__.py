"""The buses. Each is a module or a folder, named as `--bus` names it, that defines one `BUS`.

Its line in `BUSES` says what carries its samples. A pin is named after its place in `Bus.ports`, so
`self.wb.cyc` is `wb_cyc`. The C header and the benches pack samples from its `sample_layout`.
Its circuit turns the bus's transfers into a `RegisterAccess`, and publishes `core` as a probe for
its proof, which needs an assertion named `covered`. Each of its claims becomes a key of
`prove --json` for every core. A claim with no template is listed as not checked.

`Bus.link` names a cocotb module with `harness` and `connect`, which returns a `BusLink`.
`Bus.plain_bench` names a module with `samples` and `training`. Beside it goes a template, named
after the bus, that extends `bench.v.j2`. Both benches take their transactions from `mark1_driver`.

- If samples travel through registers, copy `wishbone`. Build the circuit around
  `mapped_peripheral`, describe it with `mapped_bus`, and extend `MappedLink`.
- If they have a path of their own, copy `axi`. Build the circuit around `peripheral`: fill an
  `Intake`, and take the core's results. Extend `PinLink` or `BusLink`.

A register whose write has a side effect must be known to `mark1_sim.bench.register_audit`.
The LiteX wrapper gives the pins one by one, unless `mark1.output.package.litex` knows their prefix.

`mark1 verify and --bus NAME` checks the circuit and the link. It does not run the plain bench:
`generate` writes that as `mark1_tb.v`, for any simulator. `prove` runs the proof.
"""

from functools import cache
from importlib import import_module

from mark1_golden import Machine
from mark1_hdl.buses.bus import Bus
from mark1_hdl.emit.patches import quick_elaboration


@cache
def bus_named(name: str) -> Bus:
    with quick_elaboration():
        bus: Bus = import_module(f"{__name__}.{name.replace('-', '_')}").BUS
    return bus


def bus_of(machine: Machine) -> Bus:
    return bus_named(machine.bus)
