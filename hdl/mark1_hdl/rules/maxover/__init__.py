"""The maxover rule: a trainer's program around a core that only sums."""

from mark1_golden import Machine, Maxover
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.rules.circuit import RuleCircuit
from mark1_hdl.rules.maxover.program import maxover_program


def _facts(machine: Machine, pipeline: Pipeline) -> dict[str, str]:
    for_margin = machine.rule == Maxover(goal="margin")
    goal = "the largest margin" if for_margin else "the most correct samples"
    return {
        "rule": f"maxover, for {goal}",
        "learning": "only in a training run, which starts afresh; sample_learn is ignored",
        "update": "",
    }


MAXOVER = RuleCircuit(program=maxover_program, facts=_facts)
