"""The machine on the blackboard: the three blocks of a neuron, its registers, and nothing else."""

from collections.abc import Sequence

from myhdl import always, always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.accumulator import accumulator
from mark1_hdl.fast.comparator import comparator
from mark1_hdl.fast.judge import Judge
from mark1_hdl.fast.pipelines.flow import Adding
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.step import bias_step_signal, step_signal, step_sizes
from mark1_hdl.fast.store import Store
from mark1_hdl.fast.update_unit import update_unit
from mark1_hdl.fast.winner import winner
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.signals import (
    Bit,
    Clock,
    Logic,
    Signed,
    between,
    bit,
    fixed,
    like,
    signed,
    tied,
)
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import CorePorts, Samples


@module
def minimal_datapath(
    machine: Machine, pipeline: Pipeline, judge: Judge, store: type[Store], io: CorePorts
) -> Logic:
    """The perceptron: it sums a sample, answers, and learns from it, all in one clock."""
    x, sample, result = machine.input_format, io.sample, io.result
    clock = Clock(io.clk, io.rst)
    clock.advance = fixed(clock.advance, True)
    inputs = [between(x.lowest, x.highest) for _ in range(machine.inputs)]
    totals = [signed(machine.sum_format.bits) for _ in range(machine.units)]
    fires, best = [bit() for _ in totals], like(result.class_, "")
    answer = best if machine.units > 1 else fires[0]

    # The bias's step goes in by a port like the others', so that one update unit serves all.
    steps, rate = [step_signal(machine) for _ in inputs], bias_step_signal(machine)
    steps.append(tied(max(steps[0], rate, key=len), int(rate)))

    @always(io.clk.posedge)
    def report() -> None:
        """The answer leaves one clock after its sample came."""
        result.valid.next = sample.valid and not io.rst
        result.class_.next = answer

    return (
        unpack(sample.data, inputs, x.bits, x.signed),
        step_sizes(clock, machine, 0, 0, inputs, io.rate_shift, steps),
        [
            neuron(clock, machine, pipeline, unit, sample, inputs, steps, totals[unit], fires[unit])
            for unit in range(machine.units)
        ],
        winner(clock, totals, False, best) if machine.units > 1 else [],
        report,
        probes(io=io, clock=clock, features=inputs, operands=inputs, totals=totals, answer=answer),
    )


@block
def neuron(
    clock: Clock,
    machine: Machine,
    pipeline: Pipeline,
    unit: int,
    sample: Samples,
    inputs: Sequence[Signed],
    steps: Sequence[Signed],
    total: Signed,
    fires: Bit,
) -> Logic:
    own_class, initial = range(machine.classes)[unit - machine.units], machine.initial_weights[unit]
    classes, any_label = machine.classes, machine.classes == machine.label_values
    weights = [signed(machine.weight_format.bits) for _ in inputs]
    bias = like(weights[0])
    registers = [*weights, bias]
    updated, enable = [like(bias) for _ in registers], fixed(bit(), True)
    should_fire, should_rest, too_low, too_high = bit(), bit(), bit(), bit()

    @always_comb
    def read_label() -> None:
        should_fire.next = sample.tags.label == own_class
        should_rest.next = sample.tags.label != own_class

    @always(clock.clk.posedge)
    def learn() -> None:
        """The label alone sets an update's direction. Only a wrong answer lets the update in."""
        if clock.rst:
            for i in range(len(registers)):
                registers[i].next = initial[i]
        elif sample.valid and (any_label or sample.tags.label < classes) and (too_low or too_high):
            for i in range(len(registers)):
                registers[i].next = updated[i]

    # The label alone says which way a weight would move, so the update need not wait for the sum.
    return (
        read_label,
        accumulator(clock, pipeline, machine.input_format, weights, inputs, bias, Adding(), total),
        comparator(machine, total, should_fire, fires, too_low, too_high),
        [
            update_unit(enable, weight, step, should_fire, should_rest, moved, bit())
            for weight, step, moved in zip(registers, steps, updated, strict=True)
        ],
        learn,
        probes(weights=registers, updated=updated, too_low=too_low, too_high=too_high),
    )
