"""The classic rule with the least ports."""

from dataclasses import replace

from mark1_golden import Machine
from mark1_hdl.fast.pipelines.direct import Direct
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.minimal import minimal_datapath
from mark1_hdl.rules.circuit import RuleCircuit


def _facts(machine: Machine, pipeline: Pipeline) -> dict[str, str]:
    unstated = ("sample", "pipeline", "latency", "update", "rule", "weight access")
    timing = "a sample in every clock, and its result in the next"
    return dict.fromkeys(unstated, "") | {"throughput": timing}


MINIMAL = RuleCircuit(
    facts=_facts,
    datapath=minimal_datapath,
    is_tuned=False,
    pipeline=lambda machine: Direct.for_weights(replace(machine, pipeline=0), Needs()),
)
