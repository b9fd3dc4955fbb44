"""The averaged rule: beside each weight, the total of all the values that it has had."""

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.rules.averaged.catch_up import catches_up
from mark1_hdl.rules.averaged.store import AveragedStore
from mark1_hdl.rules.circuit import RuleCircuit


def _facts(machine: Machine, pipeline: Pipeline) -> dict[str, str]:
    each = f"{pipeline.update_cost} clocks more for every sample that learns"
    if catches_up(pipeline):
        last = pipeline.update_cost + pipeline.early_write
        each = f"{pipeline.update_cost} clocks more, and {last} after the last of a run that learns"
    return ({"update": each} if pipeline.update_cost else {}) | {
        "rule": f"averaged: a sample that does not learn is summed with {machine.storage.format} "
        f"totals, which halve with their count when it passes {machine.rule.highest_count:,}",
    }


# Where a right answer needs no update pass, a wrong one can do without it too.
AVERAGED = RuleCircuit(store=AveragedStore, facts=_facts, needs=Needs(can_write_early=catches_up))
