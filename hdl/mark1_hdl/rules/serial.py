"""A rule in a serial core keeps its trainer's program, and gets the serial datapath."""

from dataclasses import replace
from functools import partial

from mark1_golden import Classic, Frozen, Hinge, Machine, Rule
from mark1_hdl.fast.pipelines.pipeline import Pipeline
from mark1_hdl.rules.circuit import RuleCircuit
from mark1_hdl.serial.classic import classic_rule
from mark1_hdl.serial.datapath import SerialRule, serial_datapath
from mark1_hdl.serial.hinge import hinge_rule
from mark1_hdl.serial.memories import weight_memories
from mark1_hdl.serial.timing import SerialTiming

SERIAL_RULES: dict[type[Rule], SerialRule] = {
    Classic: classic_rule,
    Hinge: hinge_rule,
    Frozen: classic_rule,
}


def in_series(rule: RuleCircuit, machine: Machine) -> RuleCircuit:
    def facts(machine: Machine, pipeline: Pipeline) -> dict[str, str]:
        assert isinstance(pipeline, SerialTiming)
        return rule.facts(machine, pipeline) | pipeline.facts

    datapath = partial(serial_datapath, rule=SERIAL_RULES[type(machine.rule)])
    return replace(
        rule,
        datapath=datapath,
        is_tuned=False,
        pipeline=SerialTiming.plan,
        facts=facts,
        memories=lambda timing: weight_memories(timing.machine),
    )
