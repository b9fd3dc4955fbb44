"""The machine on the blackboard: the three plain blocks, the weights' registers, and no more."""

from collections.abc import Sequence

from myhdl import always, always_comb, block

from mark1_golden import Machine
from mark1_golden.fixed import nearest
from mark1_hdl.core.accumulator import accumulator
from mark1_hdl.core.comparator import comparator
from mark1_hdl.core.step_size import step_size
from mark1_hdl.core.update_unit import update_unit
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.signals import Clock, Logic, Signed, between, bit, like, signed, tied
from mark1_hdl.parts.winner import winner
from mark1_hdl.parts.wiring import unpack, wire
from mark1_hdl.ports import CorePorts


@module
def minimal_datapath(machine: Machine, io: CorePorts) -> Logic:
    """The perceptron: it sums a sample, answers, and learns from it, all in one clock."""
    x, gain, clock = machine.input_format, machine.gain, Clock(io.clk, io.rst)
    # The bias is a weight whose input is always 1, and so its step is always the rate.
    one, rate = 1 << x.frac, machine.weight_format.raw(machine.rule.rate)
    inputs = [between(x.lowest, x.highest) for _ in range(machine.inputs)]
    inputs.append(tied(between(x.lowest, max(x.highest, one)), one))
    any_step = between(nearest(gain * x.lowest), max(nearest(gain * x.highest), rate))
    step_bits = max(machine.weight_format.bits, len(any_step))
    steps = [signed(step_bits, "the learning rate times the input") for _ in inputs[:-1]]
    steps.append(tied(steps[0], rate))

    neurons = [Neuron(machine, unit) for unit in range(machine.units)]
    best = like(io.result.class_, "")
    answer = best if machine.units > 1 else neurons[0].fires

    @always(io.clk.posedge)
    def report() -> None:
        """The answer leaves one clock after its sample came."""
        io.result.valid.next = io.sample.valid and not io.rst
        io.result.class_.next = answer

    return (
        unpack(io.sample.data, inputs[:-1], x.bits, x.signed),
        [
            wire(feature, step) if gain == 1 else step_size(gain, feature, io.rate_shift, step)
            for feature, step in zip(inputs[:-1], steps[:-1], strict=True)
        ],
        [neuron(machine, io, inputs, steps, each) for each in neurons],
        winner(clock, [each.total for each in neurons], False, best) if machine.units > 1 else [],
        report,
        probes(clock=clock, totals=[each.total for each in neurons], answer=answer),
    )


class Neuron:
    """One output unit: the class that it stands for, its weights after reset, and its outputs."""

    def __init__(self, machine: Machine, unit: int) -> None:
        self.own_class = unit if machine.units > 1 else 1
        self.initial = machine.initial_weights[unit]
        self.total, self.fires = signed(machine.sum_format.bits), bit()


@block
def neuron(
    machine: Machine, io: CorePorts, inputs: Sequence[Signed], steps: Sequence[Signed], unit: Neuron
) -> Logic:
    total, fires, label = unit.total, unit.fires, io.sample.tags.label
    weights = [signed(machine.weight_format.bits) for _ in inputs[:-1]]
    bias = like(weights[0])
    registers = [*weights, bias]
    updated = [like(bias) for _ in registers]
    should_fire, wrong = bit(), bit()

    @always_comb
    def read_label() -> None:
        should_fire.next = label == unit.own_class

    @always(io.clk.posedge)
    def learn() -> None:
        """After a wrong answer the weights move: up if the unit should have fired, else down."""
        if io.rst:
            for i in range(len(registers)):
                registers[i].next = unit.initial[i]
        elif io.sample.valid and label < machine.classes and wrong:
            for i in range(len(registers)):
                registers[i].next = updated[i]

    return (
        read_label,
        accumulator(registers, inputs, total),
        comparator(machine, total, should_fire, fires, wrong),
        [
            update_unit(weight, step, should_fire, moved, bit())
            for weight, step, moved in zip(registers, steps, updated, strict=True)
        ],
        learn,
        probes(weights=registers, updated=updated, wrong=wrong),
        shown("unit", sum=total, weight=weights, bias=bias),
    )
