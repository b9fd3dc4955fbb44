"""The seven ports of a minimal core, which show only the answers."""

from mark1_golden import Machine
from mark1_golden.trace import Trace
from mark1_hdl.buses.layout import join
from mark1_sim.bench.script import Script
from mark1_sim.plain.plan import Plan, literal


def samples(plan: Plan, machine: Machine, script: Script, trace: Trace) -> None:
    bits = machine.sensor_format.bits
    for inputs, label in zip(script.inputs.tolist(), script.labels.tolist(), strict=True):
        plan.call("send", literal(join(inputs, bits), len(inputs) * bits), label)
    plan.expected += trace.classes.tolist()
    plan.await_expected()
