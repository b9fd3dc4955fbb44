"""A core whose weights are constants: it has no update unit and no weight port."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from myhdl import always_comb

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.flow import Decided, Deciding, Decision
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.result_stage import Answer, result_stage
from mark1_hdl.fast.rule_blocks import RuleBlocks
from mark1_hdl.parts.counter import counter
from mark1_hdl.parts.delay import flag_delay
from mark1_hdl.parts.module import module, probes, shown
from mark1_hdl.parts.signals import (
    Bundle,
    Clock,
    Logic,
    Signed,
    below,
    bit,
    signed,
)
from mark1_hdl.parts.wiring import wire
from mark1_hdl.ports import CorePorts, Samples


class Beat(Bundle):
    """The beat that is on offer."""

    def __init__(self, machine: Machine, sample: Samples) -> None:
        self.data, self.valid, self.taken = sample.data, sample.valid, bit()
        self.row = below(machine.beats, "the beat's number in its sample")


class FixedWeights(NamedTuple):
    """The form in which the weights are built in."""

    sums: Callable[[Clock, Pipeline, Beat, Sequence[Signed]], Logic]
    """A block that takes each beat, and gives the totals after `sum_stages`."""
    narrow_totals: Callable[[Machine], list[Signed]] | None = None
    """A signal for each unit's sum, if these weights need fewer bits than the port has."""


@module
def frozen_datapath(
    pipeline: Pipeline, rule: RuleBlocks, io: CorePorts, weights: FixedWeights
) -> Logic:
    """A perceptron whose weights are built in. It sums each sample and gives the answer, in a
    pipeline that moves whenever the last result has been taken.
    """
    machine = pipeline.machine
    clock, sample = Clock(io.clk, io.rst), io.sample
    beat, at_end = Beat(machine, sample), bit()
    complete, summed = bit("a sample's last beat is on offer"), bit("a sample's sums are complete")
    totals = [signed(machine.sum_format.bits, "a unit's sum") for _ in range(machine.units)]
    narrow_totals = weights.narrow_totals(machine) if weights.narrow_totals else totals
    deciding, decided = Deciding(machine), Decided(False)
    decisions = [Decision(False) for _ in totals]
    answer = Answer(totals, decisions[0].fires, deciding.taken, decided.valid, decided.update)

    @always_comb
    def handshake() -> None:
        sample.ready.next = clock.advance
        beat.taken.next = sample.valid and clock.advance
        complete.next = sample.valid and at_end
        deciding.taken.next = summed and clock.advance

    return (
        handshake,
        counter(clock.clk, clock.rst, beat.taken, machine.beats, beat.row, at_end),
        weights.sums(clock, pipeline, beat, narrow_totals),
        wire(narrow_totals, totals) if weights.narrow_totals else [],
        flag_delay(clock, complete, summed, pipeline.sum_stages),
        flag_delay(clock, summed, decided.valid, 1),
        rule.decide(clock, machine, narrow_totals, deciding, decisions),
        result_stage(clock, pipeline, answer, io.result),
        probes(io=io, clock=clock, row=beat.row, totals=totals, decisions=decisions),
        shown("sums", sum=totals),
    )
