"""How sure an answer is: the gap between the best two sums. Only a bus carries it."""

import copy

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.rival import rival_finder, rival_stages
from mark1_hdl.layers.stage import Stage
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.operators import wrapped
from mark1_hdl.parts.signals import Clock, Logic, Signed, bundle_like, like, signed
from mark1_hdl.parts.wiring import unpack
from mark1_hdl.ports import CorePorts


def gap_stages(machine: Machine) -> int:
    return rival_stages(machine.units)


def _inner_ports(machine: Machine, io: CorePorts) -> CorePorts:
    core = copy.copy(io)
    core.result = bundle_like(io.result)
    return core


@block
def distance_from_zero(clock: Clock, total: Signed, distance: Signed) -> Logic:
    """With two classes, the one sum stands against zero. It takes one step."""
    magnitude = like(distance)

    @always_comb
    def take_magnitude() -> None:
        magnitude.next = -total if total < 0 else total

    return take_magnitude, delay(clock, magnitude, distance, 1)


@module
def result_gap(machine: Machine, io: CorePorts, core: CorePorts) -> Logic:
    """Gives each result its gap: how far the answer's sum leads the next largest."""
    clock, stages, bits = Clock(io.clk, io.rst), gap_stages(machine), machine.result_format.bits
    given, passed = core.result, io.result
    totals = [signed(bits) for _ in range(machine.units)]
    lead, runner_up = signed(bits + 1, "never negative"), like(given.class_, "")

    @always_comb
    def stall() -> None:
        clock.advance.next = passed.ready or not passed.valid

    @always_comb
    def connect() -> None:
        given.ready.next = clock.advance
        io.result_gap.next = wrapped(lead)

    return (
        stall,
        connect,
        unpack(given.sums, totals, bits, signed=True),
        rival_finder(clock, totals, given.class_, True, lead, runner_up)
        if totals[1:]
        else distance_from_zero(clock, totals[0], lead),
        flag_delay(clock, given.valid, passed.valid, stages),
        delay(
            clock,
            [given.class_, given.sums, given.updated],
            [passed.class_, passed.sums, passed.updated],
            stages,
        ),
    )


RESULT_GAP = Stage(
    "answering",
    is_present=lambda machine: machine.has_bus,
    inner_ports=_inner_ports,
    circuit=result_gap,
    latency=gap_stages,
)
