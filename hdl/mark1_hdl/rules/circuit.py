"""What a rule is in hardware. The defaults learn as Rosenblatt's classic rule does."""

from collections.abc import Callable
from typing import NamedTuple

from mark1_golden import Machine
from mark1_hdl.fast.datapath import datapath
from mark1_hdl.fast.decision import DecisionLogic, classic_decision
from mark1_hdl.fast.pipelines.needs import Needs
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.fast.step import StepCircuit, steps_at_fixed_rate
from mark1_hdl.fast.store import Store
from mark1_hdl.fast.tables.step import TableStep, step_at_fixed_rate
from mark1_hdl.parts.signals import Logic
from mark1_hdl.ports import CorePorts
from mark1_hdl.trainer.epochs import plain_epochs
from mark1_hdl.trainer.run import Program


class RuleCircuit(NamedTuple):
    decide: DecisionLogic = classic_decision
    """From all the units' sums and the label: which units move, and which way."""
    needs: Needs = Needs()
    """What the pipeline must allow for."""
    steps: StepCircuit = steps_at_fixed_rate
    """How far each weight moves."""
    table_step: TableStep = step_at_fixed_rate
    """The same behind tables, if the rule can learn there."""
    store: type[Store] = Store
    """What the rule keeps beside the working weights."""
    program: Program = plain_epochs
    """What the on-chip trainer does with its samples."""
    facts: Callable[[Machine, Pipeline], dict[str, str]] = lambda machine, pipeline: {}
    """What the core's header should say otherwise than for the classic rule."""
    datapath: Callable[[Pipeline, "RuleCircuit", CorePorts], Logic] = datapath
    pipeline: Callable[[Machine], Pipeline] | None = None
    """For another datapath than the usual one, and the timing that goes with it."""

    @property
    def datapath_name(self) -> str:
        """That of its block, by which proofs and viewers find it."""
        return getattr(self.datapath, "func", self.datapath).__name__
