"""A self-checking bench in plain Verilog, with the model's answers built in, for any simulator."""

from importlib import import_module

import numpy as np

from mark1_golden import Machine, model_of, seeded, train
from mark1_hdl import top_ports
from mark1_hdl.buses import bus_of
from mark1_sim.bench.script import Script, row_values
from mark1_sim.bench.timing import timeout_clocks
from mark1_sim.plain.plan import BusTasks, Plan
from mark1_tools.templates import environment

MOST_SAMPLES, MOST_VALUES = 32, 4096
EPOCHS, FRAMES = 3, 2


def plain_bench(machine: Machine, name: str) -> str:
    """Module `name`_tb, which prints PASS or FAIL."""
    driver = "minimal" if machine.minimal else bus_of(machine).plain_bench
    template = "minimal" if machine.minimal else machine.bus.replace("-", "_")
    ports = top_ports(machine)
    tasks: BusTasks = import_module(f"{__name__}.{driver}")
    plan, model = Plan(), model_of(machine)
    learning, inference = _samples(machine, "learning", True), _samples(machine, "asking", False)
    tasks.samples(
        plan, machine, learning, model.present(learning.inputs, learning.labels, learning.learn)
    )
    if machine.memory:
        model.flush()
        train(model, learning.inputs[: machine.memory], learning.labels[: machine.memory], EPOCHS)
        tasks.training(plan, machine, EPOCHS)
    if not machine.minimal:
        tasks.samples(plan, machine, inference, model.infer(inference.inputs))

    jinja = environment(__name__)
    return jinja.get_template(f"{template}.v.j2").render(
        name=name,
        machine=machine,
        ports=ports,
        bits={port.name: port.bits for port in ports},
        plan=plan,
        timeout=100 * timeout_clocks(machine) + 1000 * row_values(machine),
    )


def _samples(machine: Machine, purpose: str, learn: bool) -> Script:
    values, x = row_values(machine), machine.sensor_format
    count = FRAMES if machine.frames else max(4, min(MOST_SAMPLES, MOST_VALUES // values))
    draws = seeded.integers(purpose, machine.seed, count, values + 1)
    inputs = (x.lowest + draws[:, 1:] % (1 << x.bits)).astype(x.dtype)
    flags = np.full(count, learn and machine.learns)
    return Script(inputs, draws[:, 0] % machine.classes, flags, keep=learn and machine.memory > 0)
