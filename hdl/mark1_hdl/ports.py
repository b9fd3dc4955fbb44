"""A core's ports: the one table behind its signals, its header and its bench."""

from typing import Literal, NamedTuple

from myhdl import ResetSignal

from mark1_golden import Machine
from mark1_hdl.parts.signals import Bundle, Sig, bit, index_bits, word

COUNTER_BITS = 32


class Port(NamedTuple):
    name: str
    direction: Literal["in", "out"]
    bits: int | None
    """None for a plain wire, as against a vector that happens to have one bit."""
    meaning: str


def core_ports(machine: Machine) -> list[Port]:
    units, lanes = machine.units, machine.lane_count
    x, w, s = machine.input_format.bits, machine.weight_format.bits, machine.sum_format.bits
    label = index_bits(machine.classes)
    clock = [
        Port("clk", "in", None, "all ports follow its rising edge"),
        Port("rst", "in", None, "synchronous, active high; restores the initial weights"),
    ]
    sample = [
        Port("sample_valid", "in", None, "a beat is on offer"),
        Port("sample_ready", "out", None, "the beat is taken if both are high"),
        Port("sample_data", "in", lanes * x, f"{lanes} x {x} bits, the first input lowest"),
    ]
    result = [
        Port("result_valid", "out", None, "a result is on offer, one for each sample, in order"),
        Port("result_ready", "in", None, "the result is taken if both are high"),
        Port("result_class", "out", label, "the answer"),
        Port("result_sums", "out", units * s, f"{units} x {s} bits, unit 0 lowest"),
    ]
    if machine.frozen:
        return clock + sample + result
    return [
        *clock,
        *sample,
        Port("sample_label", "in", label, "the right answer, the same on all of a sample's beats"),
        Port("sample_learn", "in", None, "learn from this sample; likewise"),
        *result,
        Port("result_updated", "out", None, "the sample updated the weights"),
        Port("weight_valid", "in", None, "asks for an access; hold all its inputs until ready"),
        Port("weight_ready", "out", None, "high for one clock when the access is done"),
        Port("weight_write", "in", None, "high to load the weight, low only to read it"),
        Port("weight_unit", "in", index_bits(units), "the output unit"),
        Port("weight_index", "in", index_bits(machine.inputs + 1), "the input; last, the bias"),
        Port("weight_wdata", "in", w, "the weight to load"),
        Port("weight_rdata", "out", w, "with weight_ready, the weight before any load"),
        Port("update_count", "out", COUNTER_BITS, "samples that updated, since reset"),
        Port("saturation_count", "out", COUNTER_BITS, "weight steps clipped, since reset"),
        Port("trace_valid", "out", None, "for benches: a beat of an update was just written"),
        Port("trace_weights", "out", units * (lanes + 1) * w, "each unit's lanes, then its bias"),
    ]


def port_signals(ports: list[Port]) -> Bundle:
    def signal(port: Port) -> Sig:
        if port.name == "rst":
            return ResetSignal(False, active=True, isasync=False)
        return bit() if port.bits is None else word(port.bits)

    return Bundle(**{port.name: signal(port) for port in ports})
