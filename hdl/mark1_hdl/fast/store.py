"""The store holds what a rule keeps beside the working weights. This one keeps nothing."""

from collections.abc import Sequence

from myhdl import block

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.output_unit import Load, Unit
from mark1_hdl.fast.pipelines.flow import Decision
from mark1_hdl.fast.result_stage import Answer
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Signed, like


class Store(Bundle):
    """A subclass may put signals that its circuit drives into `control` and `answer`."""

    stages = 0
    """Clocks that it puts between a decision and the result stage."""
    invariants = "plain"
    """The file of its invariants, among the proofs' templates in `stores/`."""

    def __init__(self, context: Context, totals: Sequence[Signed], fires: Bit) -> None:
        flow, waits = context.flow, context.pipeline.compare_stages
        self.control = context.control
        self.deciding_totals = [like(t, "a unit's sum, at its decision") for t in totals if waits]
        flags = flow.deciding.taken, flow.decided.valid, flow.decided.update
        self.answer = Answer(self.deciding_totals or totals, fires, *flags)

    @staticmethod
    @block
    def circuit(
        context: Context,
        load: Load,
        units: Sequence[Unit],
        decisions: Sequence[Decision],
        store: "Store",
    ) -> Logic:
        """A block that drives each unit's `stored`, `count` and `is_empty`, if it has those."""
        return []
