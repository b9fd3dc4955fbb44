"""Samples and results through registers, by a template's `write` and `read` tasks."""

from mark1_driver.transactions import Write, result_accesses, sample_writes, words_of
from mark1_golden import Machine
from mark1_golden.trace import Trace
from mark1_sim.bench.script import Script
from mark1_sim.plain.plan import Plan, results, training, write

__all__ = ["samples", "training"]


def samples(plan: Plan, machine: Machine, script: Script, trace: Trace) -> None:
    for sample, result in zip(script.packed(machine), results(trace), strict=True):
        for access in *sample_writes(sample), *result_accesses(machine):
            if isinstance(access, Write):
                write(plan, access)
            else:
                plan.call("read", access.offset)
        plan.expected += words_of(machine, result)
