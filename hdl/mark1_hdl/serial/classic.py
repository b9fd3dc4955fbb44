"""Rosenblatt's rule, one sum at a time. A frozen core takes it too, and never updates."""

from myhdl import always_comb

from mark1_golden import Machine
from mark1_hdl.core.comparator import comparator
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Logic, Signed, bit, fixed
from mark1_hdl.parts.wiring import wire
from mark1_hdl.ports import CorePorts
from mark1_hdl.serial.control import Control, Decision
from mark1_hdl.serial.maximum import running_maximum
from mark1_hdl.serial.step import Input


@module
def classic_rule(
    machine: Machine,
    io: CorePorts,
    control: Control,
    x: Input,
    total: Signed,
    decision: Decision,
) -> Logic:
    """Rosenblatt's rule: each unit learns its own class against all the others, and the largest
    sum is the answer.

    total: the unit's sum
    """
    fires, wrong = bit(), bit()

    @always_comb
    def decide() -> None:
        decision.update_unit.next = control.learn and wrong

    return (
        comparator(machine, total, control.is_label, fires, wrong),
        decide,
        running_maximum(io.clk, control, fixed(bit(), True), total, io.result.class_)
        if machine.units > 1
        else wire(fires, io.result.class_),
    )
