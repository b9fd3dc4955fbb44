"""The voted rule: each unit keeps its past weight vectors in RAM, with how long each lasted."""

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.rules.circuit import RuleCircuit
from mark1_hdl.rules.voted.store import VotedStore
from mark1_hdl.rules.voted.tally import TALLY_STAGES


def _facts(machine: Machine, pipeline: Pipeline) -> dict[str, str]:
    return {
        "rule": f"voted: a sample that does not learn gives the votes of {machine.storage.vectors} "
        "vectors, as whole numbers, in place of sums",
        "latency": f"{pipeline.latency + TALLY_STAGES} clocks for a sample that learns, "
        f"and {(machine.storage.vectors - 1) * machine.beats} more for a vote",
        "throughput": "one sample at a time",
        "update": f"about {max(machine.storage.vectors, machine.beats)} clocks more",
    }


VOTED = RuleCircuit(store=VotedStore, facts=_facts)
