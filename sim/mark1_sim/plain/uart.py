"""Frames of the serial protocol, byte by byte."""

from mark1_driver.host import END, framed, numbered, write_request
from mark1_driver.transactions import training_writes
from mark1_golden import Machine
from mark1_golden.trace import Trace
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.layout import NO_FRAME, Result, pack_result, result_bytes
from mark1_hdl.buses.uart import protocol
from mark1_sim.bench.script import Script
from mark1_sim.plain.plan import Plan, results


def samples(plan: Plan, machine: Machine, script: Script, trace: Trace) -> None:
    answers, no_frame = iter(results(trace)), Result(0, NO_FRAME, [], 0)
    for request, is_due in zip(script.packed(machine), script.sent(machine).due, strict=True):
        result = next(answers) if is_due else no_frame
        _exchange(plan, request, pack_result(machine, result, result_bytes(machine)))


def training(plan: Plan, machine: Machine, epochs: int) -> None:
    for write in training_writes(bus_of(machine).registers(machine), epochs):
        _exchange(plan, write_request(*write), b"")
    plan.call("await_irq")


def _exchange(plan: Plan, request: bytes, reply: bytes) -> None:
    number = plan.expected.count(protocol.END)
    for byte in END + framed(numbered(number, request)):
        plan.call("send", byte)
    plan.expected += framed(numbered(number, bytes([protocol.OK]) + reply))
    plan.await_expected()
