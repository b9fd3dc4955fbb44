"""Samples and results through registers, by a template's `write` and `read` tasks."""

from mark1_driver.transactions import Write, result_accesses, sample_writes, words_of
from mark1_golden import Machine
from mark1_golden.trace import Trace
from mark1_hdl.buses.mapped.registers import FRAME_COUNT_AT
from mark1_hdl.buses.timing import longest_wait
from mark1_sim.bench.script import Script
from mark1_sim.plain.plan import Plan, results, training, write

__all__ = ["samples", "training"]


def samples(plan: Plan, machine: Machine, script: Script, trace: Trace) -> None:
    answers = iter(results(trace))
    for sample, is_due in zip(script.packed(machine), script.sent(machine).due, strict=True):
        for word in sample_writes(sample):
            write(plan, word)
        if not is_due:
            continue
        result, *numbers = words_of(machine, next(answers))
        if machine.frames:  # RESULT does not wait for a frame's answer, but counts them.
            plan.calls.append(f"repeat ({longest_wait(machine)}) @(negedge clk);")
            result |= 1 + len(plan.expected) // (1 + len(numbers)) << FRAME_COUNT_AT
        for access in result_accesses(machine):
            if isinstance(access, Write):
                write(plan, access)
            else:
                plan.call("read", access.offset)
        plan.expected += [result, *numbers]
