"""A rule behind tables keeps its decisions and its trainer's program, but gets the tables'
datapath."""

from dataclasses import replace
from functools import partial

from mark1_golden import Machine
from mark1_hdl.fast.frozen.datapath import frozen_datapath
from mark1_hdl.fast.frozen.pipeline import FrozenPipeline
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.fast.tables.datapath import table_datapath
from mark1_hdl.fast.tables.layout import depth_of
from mark1_hdl.fast.tables.memory import table_memories
from mark1_hdl.fast.tables.pipeline import learning_table_pipeline, table_pipeline
from mark1_hdl.fast.tables.roms import TABLE_ROMS
from mark1_hdl.rules.circuit import RuleCircuit


def behind_tables(rule: RuleCircuit, machine: Machine) -> RuleCircuit:
    def facts(machine: Machine, pipeline: Pipeline) -> dict[str, str]:
        restoring = f"{depth_of(machine):,} clocks, to restore the tables" if machine.learns else ""
        own = {"weights": f"{machine.weight_format}, with no bias", "reset": restoring}
        return rule.facts(machine, pipeline) | own

    circuit = replace(rule, facts=facts, memories=table_memories)
    if machine.learns:
        pipeline = partial(learning_table_pipeline, rule.needs)
        return replace(circuit, datapath=table_datapath, pipeline=pipeline)
    return replace(
        circuit,
        datapath=partial(frozen_datapath, weights=TABLE_ROMS),
        pipeline=partial(table_pipeline, FrozenPipeline, Needs()),
    )
