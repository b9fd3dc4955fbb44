"""Maxover's step, J += g * J + p, one weight at a time through the core's weight port."""

from myhdl import Signal, always, always_comb, always_seq, block, enum

from mark1_golden import Machine
from mark1_golden.rules.maxover_steps import G_FRAC
from mark1_hdl.fast.update_unit import update_unit
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.module import module, probes
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.rounder import rounder
from mark1_hdl.parts.select import select
from mark1_hdl.parts.signals import (
    Bit,
    Bundle,
    Logic,
    Signed,
    below,
    between,
    bit,
    fixed,
    like,
    signed,
    word,
)
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import CorePorts
from mark1_hdl.trainer.run import Run

State = enum("IDLE", "READ", "SCALE", "ROUND", "MOVE", "LOAD", "SQUARE", "WRITE")


def _extremes(machine: Machine) -> tuple[int, int]:
    """A pattern's largest input and its constant one, in the weights' format."""
    x, gain = machine.input_format, machine.gain.numerator
    return max(x.highest, -x.lowest) * gain, gain << x.frac


class Move(Bundle):
    def __init__(self, machine: Machine) -> None:
        largest, one = _extremes(machine)
        longest = (machine.inputs + 1) * machine.weight_format.lowest**2
        longest_pattern = machine.inputs * largest**2 + one**2
        self.start = bit("begins a step")
        self.done = bit("high for one clock when the step is over")
        self.with_pattern = bit("1: add the pattern")
        self.clipped = bit("a weight saturated in this step")
        self.g = signed(G_FRAC + 2, f"add J times this, which has {G_FRAC} fraction bits")
        self.length = word(longest.bit_length(), "the new |J|^2")
        self.pattern_length = word(longest_pattern.bit_length(), "the pattern's |p|^2")


@block
def pattern_reader(
    machine: Machine, io: CorePorts, run: Run, next_weight: Bit, last: Bit, element: Signed
) -> Logic:
    """`element` is that of sample `run.peek.number` for the weight that `run.access` names.

    `next_weight` moves that on. The element is ready by the time that weight has been read.
    """
    x, lanes, units = machine.input_format, machine.lane_count, machine.units
    one, shift, inputs = 1 << x.frac, machine.gain.numerator.bit_length() - 1, machine.inputs
    features = [between(x.lowest, x.highest) for _ in range(lanes)]
    feature, lane, size, fires = like(features[0]), below(lanes), like(element), bit()
    last_lane, last_input, single = lanes - 1, inputs - 1, units == 1

    @always_seq(io.clk.posedge, io.rst)
    def follow() -> None:
        if next_weight:
            if run.access.index >= last_input:
                lane.next = 0
                run.peek.row.next = 0
            elif lane == last_lane:
                lane.next = 0
                run.peek.row.next = run.peek.row + 1
            else:
                lane.next = lane + 1

    @always(io.clk.posedge)
    def form() -> None:
        if last:
            size.next = one
        else:
            size.next = feature
        fires.next = run.beat.tags.label == 1 if single else run.beat.tags.label == run.access.unit

    @always_comb
    def sign() -> None:
        element.next = wrapped(size << shift if fires else -size << shift)

    return (
        counter(io.clk, io.rst, next_weight, inputs + 1, run.access.index, last),
        follow,
        unpack(run.beat.data, features, x.bits, x.signed),
        select(io.clk, fixed(bit(), True), lane, features, feature),
        form,
        sign,
    )


@module
def maxover_step(machine: Machine, io: CorePorts, run: Run, move: Move) -> Logic:
    """Maxover's step for one unit, J += g * J + p, one weight at a time through the weight port.

    It also adds up |J|^2 and |p|^2. One multiplier does all three products.
    """
    access, state, bits = run.access, Signal(State.IDLE), machine.weight_format.bits
    largest = max(_extremes(machine))
    element, pattern = between(-largest, largest), between(-largest, largest)
    weight, updated, scaled = signed(bits), signed(bits), signed(bits + 1)
    change = signed(max(len(scaled), len(pattern)) + 1)
    a, b = signed(max(bits, len(pattern), len(move.g))), signed(max(bits, len(pattern)))
    product = signed(len(a) + len(b))
    saturated, next_weight, last = bit(), bit(), bit()
    high, low = fixed(bit(), True), fixed(bit(), False)

    @always_comb
    def steer() -> None:
        access.valid.next = state == State.READ or state == State.WRITE
        access.write.next = state == State.WRITE
        access.wdata.next = weight[bits:]
        next_weight.next = state == State.WRITE and access.ready
        pattern.next = element if move.with_pattern else 0

    @always(io.clk.posedge)
    def calculate() -> None:
        product.next = a * b
        if state == State.READ:
            weight.next = access.rdata.signed()
            a.next = move.g
            b.next = access.rdata.signed()
        elif state == State.SCALE:
            a.next = pattern
            b.next = pattern
        elif state == State.ROUND:
            change.next = scaled + pattern
        elif state == State.MOVE:
            weight.next = updated
        elif state == State.LOAD:
            a.next = weight
            b.next = weight

    @always_seq(io.clk.posedge, io.rst)
    def sequence() -> None:
        move.done.next = next_weight and last
        if state == State.IDLE:
            if move.start:
                move.length.next = 0
                move.pattern_length.next = 0
                move.clipped.next = False
                state.next = State.READ
        elif state == State.READ:
            if access.ready:
                state.next = State.SCALE
        elif state == State.SCALE:
            state.next = State.ROUND
        elif state == State.ROUND:
            state.next = State.MOVE
        elif state == State.MOVE:
            move.pattern_length.next = wrapped(move.pattern_length + product)
            if saturated:
                move.clipped.next = True
                io.saturation_count.next = io.saturation_count + 1
            state.next = State.LOAD
        elif state == State.LOAD:
            state.next = State.SQUARE
        elif state == State.SQUARE:
            state.next = State.WRITE
        else:
            if access.ready:
                move.length.next = wrapped(move.length + product)
                state.next = State.IDLE if last else State.READ

    return (
        pattern_reader(machine, io, run, next_weight, last, element),
        steer,
        calculate,
        rounder(product, G_FRAC, scaled),
        update_unit(high, weight, change, high, low, updated, saturated),
        sequence,
        probes(state=state, states=State),
    )
