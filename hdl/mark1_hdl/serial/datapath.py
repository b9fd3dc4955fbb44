"""The block diagram of a serial core."""

from collections.abc import Callable

from myhdl import always, always_comb, always_seq, block

from mark1_golden import Machine
from mark1_hdl.core.accumulator import accumulator
from mark1_hdl.core.update_unit import update_unit
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.signals import Bit, Clock, Logic, Signed, between, bit, like, signed, tied
from mark1_hdl.parts.spare_class import spare_class
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import CorePorts
from mark1_hdl.serial.control import Control, Decision
from mark1_hdl.serial.memories import (
    WeightMemory,
    frozen_weights,
    sample_memory,
    weight_address,
    weight_memory,
)
from mark1_hdl.serial.sequencer import sequencer
from mark1_hdl.serial.step import Input, signed_step, step_signal
from mark1_hdl.serial.weight_port import Access, weight_port

SerialRule = Callable[[Machine, CorePorts, Control, Input, Signed, Decision], Logic]
"""From each input and then each unit's sum, it drives the decision and the result's class."""


@module
def serial_datapath(machine: Machine, io: CorePorts, rule: SerialRule) -> Logic:
    """The perceptron, one product in each clock. The sample waits in a small RAM, and the state
    machine reads the weights of one unit after another. In the clock after its read, a weight meets
    its input in the accumulator, or its step in the update unit.
    """
    control, decision = Control(machine), Decision(machine, io.rate_shift)
    x, memory, access = Input(machine), WeightMemory(machine), Access(machine)
    feature = like(io.sample.data, "the sample's value at the index, as it came")
    total = signed(machine.sum_format.bits, "the unit's sum so far")
    ranked = like(total, "that sum as it is compared") if machine.rule.spare_classes else total
    form, has_tables = machine.input_format, x.is_one.is_fixed

    @always_comb
    def connect() -> None:
        x.is_one.next = has_tables or control.at_bias
        memory.read.next = (
            control.summing or control.updating or (control.accessing and access.is_weight)
        )
        io.sum.valid.next = control.comparing
        io.sum.unit.next = control.unit
        io.sum.value.next = ranked

    return (
        sequencer(machine, io, decision, control),
        sample_memory(machine, io, control, feature),
        [] if has_tables else unpack(feature, [x.value], form.bits, form.signed),
        connect,
        weight_address(machine, control, feature, io.weight, memory.address),
        summation(machine, io.clk, control, x, memory.weight, total),
        [] if ranked is total else _rank(machine, control, total, ranked),
        rule(machine, io, control, x, ranked, decision),
        [
            weight_memory(machine, io.clk, control.restoring, memory),
            weight_port(machine, io, memory.weight, decision.registers, access),
            updating(machine, io, control, x, decision, access.loading, memory),
        ]
        if machine.learns
        else frozen_weights(machine, io.clk, memory),
        probes(control=control, decision=decision, memory=memory, access=access),
        probes(x=x, feature=feature, total=total, ranked=ranked),
        shown("place", unit=control.unit, index=control.index),
        shown("weight memory", weight=memory.weight, write=memory.write, new=memory.new_weight),
    )


@block
def summation(
    machine: Machine, clk: Bit, control: Control, x: Input, weight: Signed, total: Signed
) -> Logic:
    """The plain accumulator, with a register that hands it the sum so far."""
    form, next_total = machine.input_format, like(total, "")
    one, adding = 1 << form.frac, bit("the weight that was read is added to the sum")
    operand = between(form.lowest, max(form.highest, one), "the input that this weight multiplies")
    if x.is_one.is_fixed:
        operand = tied(operand, one)

    @always(clk.posedge)
    def follow() -> None:
        operand.next = one if x.is_one else x.value

    @always(clk.posedge)
    def accumulate() -> None:
        """A sum starts from zero while the unit's first weight is read."""
        adding.next = control.summing
        if adding:
            total.next = next_total
        elif control.summing:
            total.next = 0

    return (
        [] if operand.is_tied else follow,
        accumulator([weight], [operand], next_total, total),
        accumulate,
        probes(operand=operand, adding=adding),
        shown("accumulator", input=operand, sum=total),
    )


@block
def _rank(machine: Machine, control: Control, total: Signed, ranked: Signed) -> Logic:
    first_spare, if_spare = machine.units - machine.rule.spare_classes, like(total, "")

    @always_comb
    def choose() -> None:
        ranked.next = if_spare if control.unit >= first_spare else total

    return spare_class(total, if_spare), choose


@block
def updating(
    machine: Machine,
    io: CorePorts,
    control: Control,
    x: Input,
    decision: Decision,
    loading: Bit,
    memory: WeightMemory,
) -> Logic:
    """The plain update unit, between the weight memory's two ports, and the counts of its work."""
    step, updated, saturated = step_signal(machine), like(memory.weight, ""), bit()
    moving, bits = bit("the weight that was read is updated"), len(updated)

    @always_comb
    def write_back() -> None:
        memory.write.next = moving or loading
        memory.new_weight.next = updated if moving else io.weight.wdata[bits:].signed()
        io.trace_valid.next = moving
        io.trace_weights.next = updated

    @always_seq(io.clk.posedge, io.rst)
    def count() -> None:
        moving.next = control.updating
        if control.updating and not io.result.updated:
            io.update_count.next = io.update_count + 1
        if moving and saturated:
            io.saturation_count.next = io.saturation_count + 1

    return (
        signed_step(Clock(io.clk, io.rst), machine, x, decision.shift, control.up, step),
        update_unit(memory.weight, step, tied(bit(), True), updated, saturated),
        write_back,
        count,
        probes(moving=moving, step=step, updated=updated),
    )
