"""The bare core's own ports."""

from mark1_golden import Machine
from mark1_golden.trace import Trace
from mark1_hdl.buses.layout import join
from mark1_hdl.parts.signals import index_bits
from mark1_sim.bench.script import DUE, Script
from mark1_sim.plain.plan import Plan, literal, results


def samples(plan: Plan, machine: Machine, script: Script, trace: Trace) -> None:
    bits = machine.sensor_format.bits
    for lanes, label, flags in zip(*(part.tolist() for part in script.beats(machine)), strict=True):
        plan.call("send", literal(join(lanes, bits), len(lanes) * bits), label, flags & ~DUE)
    label_bits = index_bits(machine.classes)
    for answer, updated, sums, _ in results(trace):
        plan.expected.append(
            (join(sums, machine.result_format.bits) << 1 | updated) << label_bits | answer
        )
    plan.await_expected()


def training(plan: Plan, machine: Machine, epochs: int) -> None:
    plan.call("train", epochs)
