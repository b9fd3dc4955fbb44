"""What a plain bench does: words into the core, and words that must come out."""

from dataclasses import dataclass, field
from typing import Protocol

from mark1_driver.transactions import Write, training_writes
from mark1_golden import Machine
from mark1_golden.trace import Trace, gap_of
from mark1_hdl.buses import bus_of
from mark1_hdl.buses.layout import Result
from mark1_hdl.buses.registers import WORD_BITS
from mark1_sim.bench.script import Script


@dataclass
class Plan:
    calls: list[str] = field(default_factory=list)
    """Verilog calls of the tasks in the bus's template."""
    expected: list[int] = field(default_factory=list)

    def call(self, task: str, *arguments: int | str) -> None:
        values = ", ".join(map(str, arguments))
        self.calls.append(f"{task}({values});" if arguments else f"{task};")

    def await_expected(self) -> None:
        self.call("await_outputs", len(self.expected))


class BusTasks(Protocol):
    """A module in this folder that a bus names as its `plain_bench`."""

    def samples(self, plan: Plan, machine: Machine, script: Script, trace: Trace) -> None: ...

    def training(self, plan: Plan, machine: Machine, epochs: int) -> None: ...


def literal(value: int, bits: int) -> str:
    """For an argument that may be wider than a Verilog integer."""
    return f"{bits}'h{value:x}"


def results(trace: Trace) -> list[Result]:
    rows = zip(trace.classes.tolist(), trace.updated.tolist(), trace.sums.tolist(), strict=True)
    return [Result(answer, updated, sums, gap_of(sums)) for answer, updated, sums in rows]


def write(plan: Plan, access: Write) -> None:
    """This and `training` are for buses whose templates have a `write` task."""
    plan.call("write", access.offset, literal(access.value, WORD_BITS))


def training(plan: Plan, machine: Machine, epochs: int) -> None:
    for access in training_writes(bus_of(machine).registers(machine), epochs):
        write(plan, access)
    plan.call("await_irq")
