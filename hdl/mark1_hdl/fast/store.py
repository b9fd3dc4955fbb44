"""The store holds what a rule keeps beside the working weights. This one keeps nothing."""

from collections.abc import Sequence

from myhdl import block

from mark1_golden import Machine
from mark1_hdl.fast.output_unit import Load, Unit
from mark1_hdl.fast.pipelines.flow import Control, Decision, Flow
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.result_stage import Answer
from mark1_hdl.parts.signals import Bundle, Clock, Logic
from mark1_hdl.ports import CorePorts


class Core(Bundle):
    """What a store's circuit may see. It drives each unit's `stored`, `count` and `is_empty`."""

    def __init__(
        self,
        io: CorePorts,
        flow: Flow,
        load: Load,
        units: Sequence[Unit],
        decisions: Sequence[Decision],
    ) -> None:
        self.io, self.flow, self.load = io, flow, load
        self.units, self.decisions = units, decisions


class Store(Bundle):
    """A subclass puts signals that its circuit drives in place of any of these."""

    stages = 0
    """Clocks that it puts between a decision and the result stage."""
    invariants = "plain"
    """The file of its invariants, among the proofs' templates in `stores/`."""

    def __init__(self, machine: Machine, plain: Answer) -> None:
        self.control = Control()
        self.answer = plain

    @staticmethod
    @block
    def circuit(
        clock: Clock, machine: Machine, pipeline: Pipeline, inner: Core, store: "Store"
    ) -> Logic:
        return []
