"""The learning rules' circuits, one to a file or a folder."""

from mark1_golden import Averaged, Classic, Frozen, Hinge, Machine, Maxover, Pocket, Rule, Voted
from mark1_hdl.fast.pipelines import learning_pipeline
from mark1_hdl.fast.pipelines.pipeline import STEPS_AHEAD, Pipeline
from mark1_hdl.rules.averaged import AVERAGED
from mark1_hdl.rules.circuit import RuleCircuit
from mark1_hdl.rules.frozen import FROZEN
from mark1_hdl.rules.hinge import HINGE
from mark1_hdl.rules.maxover import MAXOVER
from mark1_hdl.rules.minimal import MINIMAL
from mark1_hdl.rules.pocket import POCKET
from mark1_hdl.rules.serial import in_series
from mark1_hdl.rules.tables import behind_tables
from mark1_hdl.rules.voted import VOTED

CIRCUITS: dict[type[Rule], RuleCircuit] = {
    Classic: RuleCircuit(needs=STEPS_AHEAD),
    Hinge: HINGE,
    Pocket: POCKET,
    Maxover: MAXOVER,
    Voted: VOTED,
    Averaged: AVERAGED,
    Frozen: FROZEN,
}


def circuit_of(machine: Machine) -> RuleCircuit:
    if machine.minimal:
        return MINIMAL
    circuit = CIRCUITS[type(machine.rule)]
    if machine.tables:
        circuit = behind_tables(circuit, machine)
    return in_series(circuit, machine) if machine.serial else circuit


def pipeline_of(machine: Machine) -> Pipeline:
    rule = circuit_of(machine)
    return rule.pipeline(machine) if rule.pipeline else learning_pipeline(machine, rule.needs)
