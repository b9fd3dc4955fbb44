"""The state machine of a serial core."""

from myhdl import Signal, always, always_comb, always_seq, enum

from mark1_golden import Machine
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.signals import Logic, bit
from mark1_hdl.ports import CorePorts
from mark1_hdl.serial.control import Control, Decision, updates_in_pairs

State = enum(
    *("RESTORE", "IDLE", "TAKE", "FETCH", "SUM", "ADD_LAST", "COMPARE"),
    *("DECIDE", "SET_RATE", "UPDATE", "RESULT", "READ", "SELECT", "REPLY"),
)


@module
def sequencer(machine: Machine, io: CorePorts, decision: Decision, control: Control) -> Logic:
    """The state machine. It takes a sample, sums it for one unit after another, updates the units
    that the rule asks for, and offers the result. Between samples it serves the weight port.

    RESTORE, TAKE, SUM and UPDATE count through the indices. TAKE and RESULT may have to wait for
    their ports, and every other state lasts one clock.
    """
    state = Signal(State.RESTORE if machine.learns else State.IDLE)
    sample, result, weight = io.sample, io.result, io.weight
    unit, index, last_unit = control.unit, control.index, machine.units - 1
    last_input, last_product = machine.features - 1, machine.weights_per_sample - 1
    last_weight, in_pairs = machine.weights_per_unit - 1, updates_in_pairs(machine)
    at_end = bit("the index is the last one of this state")
    has_bias = machine.has_bias
    has_one_unit = machine.units == 1  # That unit stands for class 1.

    @always_comb
    def decode() -> None:
        control.restoring.next = state == State.RESTORE
        sample.ready.next = state == State.TAKE
        control.taking.next = state == State.TAKE and sample.valid
        control.summing.next = state == State.SUM
        control.comparing.next = state == State.COMPARE
        control.deciding.next = state == State.DECIDE
        control.updating.next = state == State.UPDATE
        result.valid.next = state == State.RESULT
        control.accessing.next = state == State.READ or state == State.SELECT
        weight.ready.next = state == State.REPLY

    @always_comb
    def find_end() -> None:
        if sample.ready:
            at_end.next = index == last_input
        elif control.restoring and last_weight != last_product:
            at_end.next = index == last_weight
        else:
            at_end.next = index == last_product

    @always_comb
    def count() -> None:
        if control.restoring or control.taking or control.summing or control.updating:
            control.next_index.next = 0 if at_end else index + 1
        else:
            control.next_index.next = index

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        index.next = control.next_index
        control.at_bias.next = has_bias and control.next_index == last_product
        if state == State.RESTORE:
            if at_end and unit != last_unit:
                unit.next = unit + 1
            elif at_end:
                state.next = State.IDLE
        elif state == State.IDLE:
            unit.next = 0
            state.next = State.READ if weight.valid else State.TAKE
        elif state == State.TAKE:
            if sample.valid and at_end:
                state.next = State.FETCH
            elif weight.valid and not sample.valid and index == 0:
                state.next = State.IDLE
        elif state == State.FETCH:
            state.next = State.SUM
        elif state == State.SUM:
            if at_end:
                state.next = State.ADD_LAST
        elif state == State.ADD_LAST:
            state.next = State.COMPARE
        elif state == State.COMPARE:
            if decision.update_unit:
                state.next = State.UPDATE
            elif unit != last_unit:
                unit.next = unit + 1
                state.next = State.SUM
            else:
                state.next = State.DECIDE if in_pairs else State.RESULT
        elif state == State.DECIDE:
            unit.next = 0 if has_one_unit else control.label
            state.next = State.SET_RATE if decision.update_pair else State.RESULT
        elif state == State.SET_RATE:
            state.next = State.UPDATE
        elif state == State.UPDATE:
            if at_end and in_pairs and unit != decision.rival:
                unit.next = decision.rival
            elif at_end and not in_pairs and unit != last_unit:
                unit.next = unit + 1
                state.next = State.SUM
            elif at_end:
                state.next = State.RESULT
        elif state == State.RESULT:
            if result.ready:
                state.next = State.IDLE
        elif state == State.READ:
            state.next = State.SELECT
        elif state == State.SELECT:
            state.next = State.REPLY
        else:
            state.next = State.IDLE

    @always(io.clk.posedge)
    def remember() -> None:
        # It is found a clock ahead, because the step's long path begins with it.
        control.up.next = control.is_label and not (control.updating and at_end)
        if control.taking:
            control.label.next = sample.tags.label if sample.tags.learn else 0
            control.learn.next = sample.tags.learn
            result.updated.next = False
        elif control.updating:
            result.updated.next = True

    @always_comb
    def read_label() -> None:
        control.is_label.next = control.label == (1 if has_one_unit else unit)

    return (
        (decode, find_end, count, sequence),
        (remember, read_label) if machine.learns else [],
        probes(state=state, states=State),
        shown("sequencer", state=state),
    )
