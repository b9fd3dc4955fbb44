"""A core, clock by clock, around one update."""

from dataclasses import replace

import numpy as np

from mark1_driver.blocking import finish
from mark1_golden import Machine, Raw, model_of
from mark1_golden.machine import NO_BUS
from mark1_hdl import core_ports
from mark1_hdl.buses.layout import split
from mark1_sim.bench.job import Waves
from mark1_sim.bench.script import Script
from mark1_sim.links.edge import EdgeLink
from mark1_sim.simulators.myhdl import running

DRAWN = (
    *("sample_valid", "sample_ready", "sample_data", "sample_label", "sample_learn"),
    *("sum_valid", "sum_unit", "sum_value"),
    *("result_valid", "result_sums", "result_class", "result_updated"),
)
TRACE = ("trace_valid", "trace_weights")
MOST_ROWS = 4096
MOST_WEIGHTS = 4


def waveform_of_update(machine: Machine, inputs: Raw, labels: Raw) -> Waves:
    """From the first sample that updates until the next few have their results.

    It has the streams' ports, and the first few weights of the first unit that moves.
    Samples that cause no update change no state, so the earlier ones are skipped.
    Empty if none of the first `MOST_ROWS` updates.
    """
    machine = replace(machine, bus=NO_BUS, stream_bits=None)
    updated = model_of(machine).present(inputs[:MOST_ROWS], labels[:MOST_ROWS]).updated
    if not updated.any():
        return {}
    first = int(updated.argmax())
    rows = np.arange(first, first + (3 if machine.beats < 4 else 1)) % len(inputs)
    unit = int(labels[first]) if machine.units > 1 else 0
    present = {port.name for port in core_ports(machine)}
    waves: dict[str, list[int]] = {name: [] for name in DRAWN + TRACE if name in present}

    with running(machine) as pins:
        if machine.minimal:  # It has no port for these.
            *weights, bias = pins.published("neuron")[unit]["weights"]
            inside = {"sum": pins.published("minimal_datapath")[0]["totals"][unit]}
            inside |= {f"weight {n}": weight for n, weight in enumerate(weights[:MOST_WEIGHTS])}
            inside["bias"] = bias
            waves |= pins.watch({_of(machine, unit, name): s for name, s in inside.items()})
        pins.recorded = waves
        script = Script(inputs[rows], labels[rows], rows == first)
        finish(EdgeLink(pins, machine, seed=0).play(script))
    if not machine.minimal:
        waves |= _traced_weights(machine, unit, *(waves.pop(port) for port in TRACE))
    if machine.serial:
        waves["sum_value"] = [split(raw, machine.result_format, 1)[0] for raw in waves["sum_value"]]
    ready = waves.get("sample_ready", waves["sample_valid"])
    start = int(np.argmax(np.logical_and(waves["sample_valid"], ready)))
    end = int(np.flatnonzero(np.diff(np.array(list(waves.values()), object)).any(axis=0))[-1]) + 3
    return {name: list(values[max(0, start - 1) : end]) for name, values in waves.items()}


def _traced_weights(
    machine: Machine, unit: int, valid: list[int], traced: list[int]
) -> dict[str, list[int]]:
    """The weights as the trace port has last shown them. It does not say which it addressed."""
    if machine.serial or not machine.reads_every_weight:
        return {"trace_valid": valid}
    lanes, row = machine.lane_count, 0
    *weights, bias = machine.initial_weights[unit]
    history = []
    for is_valid, packed in zip(valid, traced, strict=True):
        if is_valid:
            fields = split(packed, machine.weight_format, machine.units * (lanes + 1))
            *written, bias = fields[unit * (lanes + 1) :][: lanes + 1]
            weights[row * lanes : (row + 1) * lanes] = written
            row = (row + 1) % machine.beats
        history.append([*weights[: min(MOST_WEIGHTS, machine.inputs)], bias])
    names = [*(f"weight {n}" for n in range(len(history[0]) - 1)), "bias"]
    return {_of(machine, unit, name): [then[n] for then in history] for n, name in enumerate(names)}


def _of(machine: Machine, unit: int, name: str) -> str:
    return f"unit {unit} {name}" if machine.units > 1 else name
