"""The comment at the top of a core's Verilog: its formats and timing, and how it was made."""

import textwrap
from importlib.metadata import version

from mark1_golden import Machine
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.timing import latency, sample_period, time_step_clocks
from mark1_hdl.emit.layout import WIDTH
from mark1_hdl.families import family_of
from mark1_hdl.fast.weight_port import access_clocks
from mark1_hdl.layers import layer_circuits
from mark1_hdl.rules import circuit_of, pipeline_of
from mark1_tools.signature import SIGNATURE

TERMS = (
    "A unit is one neuron. A lane handles one input in each clock. A beat is the inputs of a "
    "sample that arrive in one clock, and a row is the weights that go with one beat. "
    "The pipeline moves on in each clock in which `advance` is high, and NAME_d2 is NAME two such "
    "clocks later. A weight's step is what one update adds to it. A sample's decision is whether "
    "it updates the weights, and which way."
)


def facts(machine: Machine) -> dict[str, str]:
    """What an engineer must know of this core, by subject."""
    pipeline, layers = pipeline_of(machine), layer_circuits(machine)
    table = {
        "inputs": f"{machine.sensors} x {machine.sensor_format}",
        **{subject: fact for layer in layers for subject, fact in layer.facts.items()},
        "weights": f"{machine.weight_format}, and so is the bias",
        "sums": f"{machine.result_format}, which is exact",
        "answer": _answer(machine),
        "sample": _sample(machine),
        "pipeline": _count(pipeline.stages, "stage"),
        "target": family_of(machine).fact,
        "latency": f"{_count(latency(machine), 'clock')} from a sample's last beat to its result",
        "throughput": f"a sample every {_count(sample_period(machine), 'clock')}",
        "learning": f"at rate {float(machine.rule.rate):.12g}, {_when_it_learns(machine)}",
        "update": _update(machine, pipeline.update_cost),
        "rule": machine.rule.NAME,
        "trainer": _trainer(machine),
        "weight access": f"{access_clocks(machine, pipeline)} clocks, after earlier samples",
    } | circuit_of(machine).facts(machine, pipeline)
    if machine.frames:
        table["throughput"] = _sample_rate(machine)
    of_bus = bus_of(machine).facts(machine)
    if machine.has_bus:
        table["latency"] += ", and the bus adds its own"
    if "throughput" in of_bus:
        of_bus["throughput"] += f". The core behind the bus can take {table['throughput']}"
    table |= of_bus
    return {subject: fact for subject, fact in table.items() if fact}


def header(machine: Machine, name: str, command: str = "") -> str:
    kind = "that learns on the chip" if machine.learns else "with fixed weights"
    table = facts(machine) | ({"made by": command} if command else {})
    title = f"{name}: a perceptron {kind}. {SIGNATURE} {version('mark1')} from MyHDL."
    lines = [
        *_wrapped(title),
        "",
        *(line for subject, fact in table.items() for line in _wrapped(fact, f"{subject:<15}")),
    ]
    if not machine.minimal:
        lines += ["", *_wrapped(TERMS)]
    return "".join(f"// {line}".rstrip() + "\n" for line in lines) + "\n"


def _wrapped(text: str, heading: str = "") -> list[str]:
    margin = " " * len(heading)
    return textwrap.wrap(
        text, WIDTH - 3, initial_indent=heading, subsequent_indent=margin, break_on_hyphens=False
    )


def _answer(machine: Machine) -> str:
    if machine.units > 1:
        return f"of {machine.classes} classes, the first with the largest sum"
    return f"class 1 if the sum {'>=' if machine.fire == 'ge' else '>'} 0, else class 0"


def _sample(machine: Machine) -> str:
    beats = f"{_count(machine.port_beats, 'beat')} of {_count(machine.port_lanes, 'input')}"
    if machine.sensors % machine.port_lanes:
        return f"{beats}; the last beat's spare lanes are ignored"
    return beats


def _sample_rate(machine: Machine) -> str:
    clocks = time_step_clocks(machine)
    return (
        f"a time step every {_count(clocks, 'clock')}, or {10**6 // clocks:,} a second for each "
        "MHz of the clock. Up to that rate none waits, except for a weight access or for a result "
        "to be taken. Above it the source is held back, and nothing is overwritten"
    )


def _when_it_learns(machine: Machine) -> str:
    if machine.rule.margin is None:
        return "when the answer is wrong"
    if machine.rule.margin == 0:
        return "when the sum is zero or has the wrong sign"
    margin = machine.sum_format.real(machine.rule.margin)
    return f"when the sum has the wrong sign or is no further than {margin:.12g} from zero"


def _update(machine: Machine, clocks: int) -> str:
    if not machine.delay:
        return f"{_count(clocks, 'clock')} more"
    late = _count(machine.delay, "sample")
    return f"takes no clock, and takes effect {late} late; a weight access applies those pending"


def _trainer(machine: Machine) -> str:
    order = "a fresh order each epoch" if machine.shuffles else "the order in which they came"
    return f"holds {_count(machine.memory, 'sample')}, played in {order}" if machine.memory else ""


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
